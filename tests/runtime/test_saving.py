import hashlib
import json
import struct
import zlib

import pytest
from conftest import sandbox, value

VARIABLES = """
import io, sqlite3
import matplotlib.pyplot as plt, numpy as np, pandas as pd

frame = pd.DataFrame({
    "day": pd.date_range("2024-03-30", periods=4, tz="Europe/Berlin"),
    "shop": pd.Categorical(["a", "b", "a", "b"]),
    "name": ["é", None, "c", "d"],
    "count": pd.array([1, None, 3, 4], "Int64"),
    "price": [1.5, 2.5, np.nan, 4.0],
})
totals = frame.groupby(["shop", "name"], observed=True)["price"].sum()
grid, mean = np.arange(6, dtype="int16").reshape(2, 3), np.float32(1.5)
stamp = pd.Timestamp("2024-01-01 00:00:00.000000001")
generator, same = np.random.default_rng(5), frame
np.random.seed(3)
def discounted(rate): return frame["price"] * (1 - rate)
"""
OBSERVE = """
frame.to_csv(), repr(frame.dtypes), repr(totals), repr((grid, mean, stamp)), same is frame, (
    discounted(0.5).sum().item(), generator.random(), np.random.rand()
)
"""


def for_another_build(saved):
    """The memory image is of no use to it."""
    size = struct.unpack_from("<Q", saved, 12)[0]
    contents = zlib.decompress(saved[28:-32], -15)
    header = json.loads(contents[:size])
    header["interpreter"]["guest"] = "another"
    header, deflate = json.dumps(header).encode(), zlib.compressobj(1, wbits=-15)
    body = saved[:12] + struct.pack("<Q", len(header)) + saved[20:28]
    body += deflate.compress(header + contents[size:]) + deflate.flush()
    return body + hashlib.sha256(body).digest()


@pytest.mark.parametrize("move", [bytes, for_another_build])
def test_frames_arrays_and_generators_are_carried(box, move):
    with box.session() as session:
        session.run(VARIABLES)
        with sandbox().load(move(session.dump())) as loaded:
            assert value(loaded, OBSERVE) == value(session, OBSERVE)


def test_a_database_connection_is_exact_in_this_build_and_named_for_others(box):
    with box.session() as session:
        session.run(
            "import sqlite3\ndb = sqlite3.connect('/tmp/a.db')\ndb.execute('create table t as select 7'); db.commit()"
        )
        with pytest.warns(match=r"db \(a Connection\)"):
            saved = session.dump()
    assert value(box.load(saved), "db.execute('select * from t').fetchall()") == [(7,)]
    assert "left behind" in box.load(for_another_build(saved)).run("db.commit()", check=False).error.message


def test_a_fork_reseeds_numpy_unless_code_has_chosen_the_seed(box):
    for source, is_equal in [("np.random.rand()", False), ("np.random.seed(1)", True)]:
        with box.session() as session:
            session.run(f"import numpy as np\n{source}")
            fork = session.fork()
            assert (value(session, "np.random.rand()") == value(fork, "np.random.rand()")) == is_equal
