import numpy as np

from rulelearn.io.cells.floats import widened


def printed(values):
    return np.array([float(str(value)) for value in values])


def test_a_float32_becomes_the_decimal_that_it_prints_as():
    rng = np.random.default_rng(0)
    bits = rng.integers(0, 2**32, 5000, dtype=np.uint32).view(np.float32)
    short = rng.integers(-(10**5), 10**5, 5000) / 10.0 ** rng.integers(0, 9, 5000)
    edges = [*2.0 ** np.arange(-60, 60), *10.0 ** np.arange(-20, 20), 0, np.inf, np.nan]
    values = np.concatenate([bits[~np.isnan(bits)], np.float32(short), np.float32(edges)])
    np.testing.assert_array_equal(widened(values), printed(values))


def test_a_float16_does_too_and_a_float64_is_not_copied():
    assert widened(np.float16([0.3, 0.7, -2.5])).tolist() == [0.3, 0.7, -2.5]
    values = np.array([0.1 + 0.2])
    assert widened(values) is values
