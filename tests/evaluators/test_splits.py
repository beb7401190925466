import numpy as np
from hypothesis import given, strategies as st
from sklearn.model_selection import StratifiedKFold

from evaluators import splits

labels = st.lists(st.integers(0, 3), min_size=1, max_size=40).map(np.array)


def counts(y, rows):
    return np.bincount(y[rows], minlength=4)


@given(labels, st.integers(2, 6))
def test_folds_test_each_row_once_and_spread_each_class(y, count):
    folds = splits.folds(y, count, np.random.default_rng(0))
    assert len(folds) == min(count, len(y))
    assert sorted(row for _, test in folds for row in test) == list(range(len(y)))
    assert all(sorted([*train, *test]) == list(range(len(y))) for train, test in folds)
    assert np.ptp([counts(y, test) for _, test in folds], axis=0).max() <= 1


def test_folds_hold_as_many_of_each_class_as_scikit_learns():
    y = np.repeat([0, 1, 2], [23, 11, 7])
    ours, theirs = splits.folds(y, 5, np.random.default_rng(0)), StratifiedKFold(5).split(y, y)
    assert [list(counts(y, t)) for _, t in ours] == [list(counts(y, t)) for _, t in theirs]


@given(labels, st.sampled_from([0, 0.25, 0.5, 0.9]))
def test_a_holdout_takes_its_share_and_leaves_every_class_to_train_on(y, share):
    train, test = splits.holdout(y, share, np.random.default_rng(0))
    assert sorted([*train, *test]) == list(range(len(y)))
    assert set(y[train]) == set(y)
    assert (np.abs(counts(y, test) - share * counts(y, slice(None))) < 1).all()


def test_a_sample_has_its_sizes_and_the_tables_proportions():
    y = np.repeat([0, 1], [80, 20])
    train, test = splits.sample(y, 50, 25, np.random.default_rng(0))
    assert not set(train) & set(test)
    assert (list(counts(y, train)[:2]), list(counts(y, test)[:2])) == ([40, 10], [20, 5])
