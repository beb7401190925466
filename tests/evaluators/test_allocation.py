from itertools import product

import numpy as np
import pytest

from evaluators.capacity.allocation import NO_PLACE, fill


def most_saved(savings, places):
    """By trying every assignment."""
    rows, kinds = savings.shape
    choices = np.array(list(product(range(kinds + 1), repeat=rows)))
    used = (choices[:, :, None] == np.arange(kinds)).sum(axis=1)
    totals = np.pad(savings, ((0, 0), (0, 1)))[np.arange(rows), choices].sum(axis=1)
    return totals[(used <= places).all(axis=1)].max()


@pytest.mark.parametrize("seed", range(30))
def test_it_saves_as_much_as_any_assignment_and_prices_one_more_place(seed):
    rng = np.random.default_rng(seed)
    kinds = 1 + seed % 3
    savings, places = (
        rng.integers(-3, 6, (6, kinds)) * 10.0 ** (seed - 15),
        rng.integers(0, 4, kinds),
    )
    found, best = fill(savings, places), most_saved(savings, places)
    rows = np.flatnonzero(found.given != NO_PLACE)
    assert (np.bincount(found.given[rows], minlength=kinds) <= places).all()
    assert (savings[rows, found.given[rows]] > 0).all()
    unit = 10.0 ** (seed - 15)
    assert savings[rows, found.given[rows]].sum() / unit == pytest.approx(best / unit)
    more = [most_saved(savings, places + one) - best for one in np.eye(kinds)]
    assert found.worth / unit == pytest.approx(np.array(more) / unit, abs=1e-9)


@pytest.mark.parametrize("others", [0, 1])
def test_a_tie_goes_to_the_earlier_rows(others):
    savings = np.column_stack([[5.0] * 30, *[[-1.0] * 30] * others])
    found = fill(savings, np.array([10, 3][: 1 + others]))
    assert found.given.tolist() == [0] * 10 + [NO_PLACE] * 20
    assert (found.tied[0], found.worth[0]) == (20, 5)
