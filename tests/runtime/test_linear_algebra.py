"""The BLAS and LAPACK behind NumPy."""

import numpy as np
import pytest
from conftest import sandbox, value

DTYPES = ["float32", "float64", "complex64", "complex128"]


@pytest.mark.parametrize("dtype", DTYPES)
def test_products_are_exact_for_every_edge_of_a_tile_and_a_block(box, dtype):
    # Small integers add up exactly in any order, and NumPy multiplies integer arrays without the BLAS.
    code = """
        import itertools, numpy as np
        rng, wrong = np.random.default_rng(0), []
        shapes = [*itertools.product([1, 2, 3, 7, 8, 15], repeat=3), (261, 259, 37), (5, 300, 1031), (1031, 70, 5)]
        for m, k, n in shapes:
            a, b = rng.integers(-9, 9, (m, k)), rng.integers(-9, 9, (k, n))
            unit = 1 + 2j if "complex" in dtype else 1
            for first, second in itertools.product("CF", repeat=2):
                x, y = (a * unit).astype(dtype, order=first), b.astype(dtype, order=second)
                pairs = [
                    (x @ y, a @ b), (x @ y[:, 0], a @ b[:, 0]), (x[0] @ y, a[0] @ b), (x[0] @ y[:, 0], a[0] @ b[:, 0]),
                    (x[:50] @ x[:50].T, a[:50] @ a[:50].T * unit),
                ]
                if not all(np.array_equal(found, exact * unit) for found, exact in pairs):
                    wrong.append((m, k, n, first, second))
        wrong
    """
    assert value(box, code, inputs={"dtype": dtype}) == []


@pytest.mark.parametrize(("dtype", "small"), [("float32", 2.0**-13), ("float64", 2.0**-30)])
def test_a_real_product_is_fused_in_every_part_of_a_tile(box, dtype, small):
    # Rounding (1 + small) * (1 - small) by itself would give 1, and so a sum of 0.
    code = """
        import numpy as np
        a, b = np.array([[1, 1 + small]] * 15, dtype), np.array([[-1] * 15, [1 - small] * 15], dtype)
        np.unique(a @ b).tolist()
    """
    assert value(box, code, inputs={"dtype": dtype, "small": small}) == [-(small**2)]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("size", [3, 30, 173])
def test_factors_multiply_back(box, dtype, size):
    code = """
        import numpy as np
        from numpy import linalg
        real, imaginary = np.random.default_rng(1).normal(size=(2, size, size))
        a = (real + 1j * imaginary if "complex" in dtype else real).astype(dtype)
        positive = a @ a.conj().T + np.eye(size, dtype=dtype)
        (q, r), (u, s, vh), lower = linalg.qr(a), linalg.svd(a), linalg.cholesky(positive)
        (w, v), (values, vectors) = linalg.eigh(positive), linalg.eig(a)
        pairs = [
            (q @ r, a), (u * s @ vh, a), (lower @ lower.conj().T, positive), (v * w @ v.conj().T, positive),
            (a @ vectors, vectors * values), (a @ linalg.solve(a, a), a), (a @ linalg.lstsq(a, a)[0], a),
        ]
        max(float(abs(found - whole).max() / abs(whole).max() / np.finfo(dtype).eps) for found, whole in pairs)
    """
    assert value(box, code, inputs={"dtype": dtype, "size": size}) < 20 * size


@pytest.mark.parametrize("source", ["linalg.svd(a)[0]", "linalg.eigh(a + a.T)[1]", "linalg.qr(a)[0]"])
def test_vectors_point_the_way_that_they_do_on_linux(box, source):
    code = f"[{source}.tolist() for a in np.random.default_rng(2).normal(size=(40, 6, 6))]"
    found = value(box, f"import numpy as np\nfrom numpy import linalg\n{code}")
    np.testing.assert_allclose(found, eval(code, {"np": np, "linalg": np.linalg}), atol=1e-9)


@pytest.mark.parametrize("scale", [2.0**-600, 1, 2.0**600])
def test_a_columns_length_neither_overflows_nor_underflows(box, scale):
    code = "import numpy as np\nfloat(np.linalg.qr(np.array([[0.0], [5.0], [12.0]]) * scale)[1][0, 0])"
    assert value(box, code, inputs={"scale": scale}) == -13 * scale


def test_a_product_needs_little_memory_of_its_own():
    code = "import numpy as np\na = np.ones((200, 200))\nfloat(sum((a @ a)[0, 0] for _ in range(20)))"
    assert value(sandbox(memory="8MiB"), code) == 4000


def test_columns_longer_than_the_work_buffer(box):
    code = """
        import numpy as np
        a = np.random.default_rng(3).normal(size=(3, 400_000))
        u, s, vh = np.linalg.svd(a, full_matrices=False)
        float(abs(u * s @ vh - a).max())
    """
    assert value(box, code) < 1e-9
