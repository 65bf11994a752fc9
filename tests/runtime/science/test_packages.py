"""How SciPy and scikit-learn behave in a sandbox."""

import pickle
import textwrap

import joblib
import pytest
from conftest import sandbox, value


def test_every_public_module_imports_without_touching_a_mount(tmp_path):
    code = """
        import importlib, scipy, sklearn, statsmodels.api, statsmodels.formula.api, statsmodels.tsa.api
        names = [f"scipy.{name}" for name in [*scipy.submodules, "io.arff", "io.wavfile", "special.cython_special"]]
        names += [f"sklearn.{name}" for name in sklearn._submodules]
        len([importlib.import_module(name) for name in names])
    """
    outcome = sandbox(read=tmp_path).run(textwrap.dedent(code))
    assert outcome.value > 50 and (outcome.usage.operations, outcome.stderr) == (0, "")


@pytest.mark.parametrize("code", ["import scipy.odr", "from scipy import odr"])
def test_what_is_left_out_says_so(box, code):
    traceback = box.run(code, check=False).error.traceback
    assert "ImportError: scipy.odr is written in Fortran" in traceback


@pytest.mark.parametrize(
    "work",
    [
        "joblib.Parallel(n_jobs=4)(joblib.delayed(note)(n) for n in range(3))",
        "joblib.Parallel(n_jobs=-1, prefer='threads')(joblib.delayed(note)(n) for n in range(3))",
        "model_selection.cross_val_score(dummy.DummyRegressor(), [[0]] * 3, [0] * 3, cv=3, scoring=note, n_jobs=3)",
        "optimize.brute(note, [(0, 2)], Ns=3, finish=None, workers=3)",
    ],
)
def test_jobs_run_inline(box, work):
    code = "import joblib\nfrom scipy import optimize\nfrom sklearn import dummy, model_selection\ncalls = []\n"
    outcome = box.run(f"{code}def note(*args): return calls.append(args) or 0\n{work}\nlen(calls)")
    assert (outcome.value, outcome.stderr) == (3, "")


def test_a_forest_moves_in_from_linux_and_back(writer, tmp_path):
    from sklearn import datasets, ensemble

    rows, kinds = datasets.load_iris(return_X_y=True)
    forest = ensemble.RandomForestClassifier(5, max_depth=2, random_state=0).fit(rows, kinds)
    (tmp_path / "in.pickle").write_bytes(pickle.dumps(forest))
    code = """
        import joblib
        forest = joblib.load("in.pickle")
        joblib.dump(forest, "out.joblib")
        forest.predict_proba(rows).tolist()
    """
    expected = forest.predict_proba(rows).tolist()
    assert value(writer, code, inputs={"rows": rows.tolist()}) == expected
    assert joblib.load(tmp_path / "out.joblib").predict_proba(rows).tolist() == expected


def test_unseeded_draws_differ_between_sandboxes(box):
    code = """
        from scipy import stats
        from sklearn.utils import shuffle
        float(stats.norm.rvs()), float(stats.qmc.Sobol(1).random()[0, 0]), str(shuffle(range(30)))
    """
    assert not set(value(box, code)) & set(value(box, code))


@pytest.mark.parametrize(
    "work",
    [
        "integrate.quad(fail, 0, 1)",
        "optimize.brentq(fail, 0, 1)",
        "optimize.fsolve(fail, 1)",
        "integrate.odeint(fail, 1, [0, 1])",
    ],
)
def test_an_exception_passes_through_compiled_code(box, work):
    code = f"from scipy import integrate, optimize\ndef fail(*args): raise KeyError('mine')\n{work}"
    assert "KeyError: 'mine'" in box.run(code, check=False).error.traceback


@pytest.mark.parametrize(
    ("work", "message"),
    [
        ("spatial.ConvexHull([[0, 0], [1, 1], [2, 2]])", "Initial simplex is flat"),
        ("sparse.linalg.splu(sparse.csc_array((2, 2)))", "singular"),
        ("integrate.odeint(lambda y, t: [1, 2, 3], [0, 0], [0, 1])", "func (3) does not match the size of y0 (2)"),
    ],
)
def test_an_error_in_compiled_code_is_an_exception(box, work, message):
    assert message in box.run(f"from scipy import integrate, sparse, spatial\n{work}", check=False).error.message


@pytest.mark.parametrize(
    ("work", "error"),
    [
        ("kn(n[-1], 1.5)", "OverflowError: kn: the integer 4294967298 does not fit"),
        ("eval_legendre(n, 0.5)", "OverflowError: eval_legendre"),
        ("nbdtr(1, -n, 0.5)", "OverflowError: nbdtr"),
        ("spherical_jn(n, 0.5)", "ValueError: could not cast"),
        ("lambertw(1, n)", "ValueError: could not cast"),
    ],
)
def test_a_large_order_is_not_cut_to_its_low_bits(box, work, error):
    # Long enough for NumPy to release the GIL.
    code = f"import numpy as np\nfrom scipy import special\nn = np.array([2] * 9999 + [2**32 + 2])\nspecial.{work}"
    assert error in box.run(code, check=False).error.traceback


def test_seaborn_uses_scipy(box):
    outcome = box.run("import numpy as np, seaborn\nseaborn.clustermap(np.arange(12.0).reshape(3, 4) ** 2);")
    assert [display.media_type for display in outcome.displays] == ["image/png"]


def test_a_session_keeps_a_model(box):
    with box.session() as session:
        session.run("from sklearn.linear_model import Ridge\nmodel = Ridge(0).fit([[0], [1]], [1, 3]);")
        assert session.run("model.fit([[0], [1]], [0, 0])\nwhile True: pass", fuel=10**9, check=False).status == "limit"
        assert value(session, "float(model.predict([[2]])[0])") == pytest.approx(5)
