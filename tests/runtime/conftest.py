"""Tests of the CPython runtime, through the Python package. `.ci/check-runtime` installs both first."""

import textwrap

import fuelbox
import pytest

# These need the other flavour. `.ci/check-science` names them.
collect_ignore = ["science"]


def sandbox(policy=None, **options):
    return fuelbox.Sandbox(policy, runtime="cpython", **options)


def value(runner, code, **options):
    return runner.run(textwrap.dedent(code), **options).value


@pytest.fixture(scope="session")
def box():
    return sandbox()


@pytest.fixture
def writer(tmp_path):
    return sandbox(write=tmp_path)
