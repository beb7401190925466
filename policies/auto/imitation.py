"""A list that imitates a smooth model on simulated cases."""

import attrs
import numpy as np
from threadpoolctl import threadpool_limits

from policies.auto.search.lists import BinnedRows, BoxRule, ListSearch
from policies.auto.table import Table
from policies.auto.teacher import Teacher, simulate
from policies.loop.critics.validation import CrossValidation
from rulelearn.base import Floats, progress

_IMITATION = (4e-3, 7e-4)  # charges, as shares of what a perfect model would save over a constant
_SIMULATED = 8_000
_REAL_SHARE = 0.1  # of the weight in imitation, which the real rows and their labels keep


def imitated(table: Table, rng: np.random.Generator) -> tuple[ListSearch, Floats]:
    """The list, and the class probabilities that its teacher gave each row without seeing it."""
    with threadpool_limits(1):
        return _imitated(table, rng)


def _imitated(table: Table, rng: np.random.Generator) -> tuple[ListSearch, Floats]:
    settings, sample, problem = table.settings, table.sample, table.problem
    folds = CrossValidation().splits(problem, rng)
    progress.report("fitting a smooth model to imitate")
    feature_set, costs, weights = settings.space.feature_set, problem.costs, sample.weights
    seed = int(rng.integers(2**31))
    teacher = Teacher(feature_set, sample, problem.labels, folds, seed)
    priced = [n for n, f in enumerate(feature_set.features) if f.attribute.name in costs.columns]
    bins, sources = simulate(sample.bins, weights, priced, _SIMULATED, rng)
    each = (1 - _REAL_SHARE) * weights.sum() / _SIMULATED
    losses = each * costs.risks(teacher.proba(bins), problem.amounts[sources]).T
    imitation = BinnedRows(
        np.vstack([bins, sample.bins]),
        np.concatenate([np.full(_SIMULATED, each), _REAL_SHARE * weights]),
        np.ascontiguousarray(np.hstack([losses, _REAL_SHARE * sample.losses])),
        sample.billing,
    )
    progress.report("fitting rules to the smooth model")
    search = ListSearch(attrs.evolve(settings, widths=(4,) * len(settings.widths)), imitation)
    for share in _IMITATION:
        search.settle(share * imitation.regret)
    search.rules = _supported(search.rules, search.default, sample)
    return search, teacher.unseen


def _supported(rules: list[BoxRule], default: int, sample: BinnedRows) -> list[BoxRule]:
    """Without the rules that decide no real case, or that the real cases they decide contradict."""
    place = 0
    while place < len(rules):
        totals = sample.losses[:, sample.deciders(rules) == place].sum(axis=1)
        if totals.any() and totals[rules[place][1]] <= totals.min() + 1e-12 * np.abs(totals).max():
            place += 1
        else:
            rules = rules[:place] + rules[place + 1 :]
    return rules
