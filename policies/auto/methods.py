"""Two ways to fit a list, each with an estimate of what it will cost on new cases."""

from collections.abc import Iterator

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import cheapest, regrets
from evaluators.scores import beats
from evaluators.splits import Split
from policies.auto.search.lists import BinnedRows, BoxRule, ListSearch, SearchSettings
from policies.auto.teacher import Teacher, simulate
from rulelearn.base import Floats, Mask, progress

# Charges per condition, as shares of what a perfect model would save over the best constant.
_HIGHEST, _LOWEST = 1 / 8, 1e-4
_IMITATION = (4e-3, 7e-4)
_SIMULATED = 8_000
_REAL_SHARE = 0.1  # of the weight in imitation, which the real rows and their labels keep


@attrs.frozen(eq=False)
class Candidate:
    """A list, how it was fitted, and the weighted cost expected for each row had it been new."""

    method: str
    charge: float
    rules: tuple[BoxRule, ...]
    default: int
    costs: Floats

    @classmethod
    def of(cls, method: str, search: ListSearch, costs: Floats) -> "Candidate":
        return cls(method, search.charge, tuple(search.rules), search.default, costs)

    @property
    def total(self) -> float:
        return float(self.costs.sum())


def smallest_regret(problem: Problem) -> float:
    """What the mildest mistake on one case loses."""
    lost = regrets(problem.matrix)
    return float(lost[lost > 0].min()) if lost.any() else 1.0


def from_labels(
    settings: SearchSettings, sample: BinnedRows, folds: list[Split], judged: Mask, unit: float
) -> list[Candidate]:
    """The constant, then lists under falling charges, until validation has twice got worse.

    `judged` marks the rows that some fold tests.
    """
    parts = [(at, sample.take(at), ListSearch(settings, sample.take(train))) for train, at in folds]
    constant = int(cheapest(sample.losses.sum(axis=1)))
    path = [Candidate("constant", np.inf, (), constant, sample.losses[constant] * judged)]
    for charge in _charges(sample.regret, unit):
        costs = np.zeros(len(judged))
        for rows, held_out, search in parts:
            search.settle(charge)
            costs[rows] = held_out.costs(search.rules, search.default)
        path.append(Candidate.of("labels", parts[0][2], costs))
        progress.report(f"{len(path[-1].rules)} rules at a charge of {charge:.3g} a condition")
        scores = [-candidate.total for candidate in path]
        if len(path) > 3 and beats(max(scores), scores[-2]) and beats(scores[-2], scores[-1]):
            break
    return path


def _charges(regret: float, unit: float) -> Iterator[float]:
    """From well above what chance can gain on so many rows, down to a fraction of one mistake."""
    lowest = max(0.2 * unit, _LOWEST * regret)
    charge = max(min(_HIGHEST * regret, np.sqrt(unit * regret)), lowest)
    while charge > lowest * 1.001:
        yield float(charge)
        charge /= 2
    yield lowest


def best_of(path: list[Candidate], ideal: float) -> Candidate:
    """The cheapest. Among equals, the middle one, which is the least sensitive to refitting;
    but the last if they make no mistake, so that the refit may learn the rarest exception too.
    """
    totals = np.array([candidate.total for candidate in path])
    noise = 1e-9 * np.abs(path[0].costs).sum()
    equals = np.flatnonzero(totals <= totals.min() + noise)
    return path[equals[-1] if totals.min() <= ideal + noise else equals[(len(equals) - 1) // 2]]


def refitted(settings: SearchSettings, sample: BinnedRows, candidate: Candidate) -> Candidate:
    """A validated list, settled again on all the rows."""
    if candidate.method != "labels":
        return candidate
    search = ListSearch(attrs.evolve(settings, start=candidate.rules), sample)
    search.settle(candidate.charge)
    return Candidate.of(candidate.method, search, candidate.costs)


def from_teacher(
    settings: SearchSettings,
    sample: BinnedRows,
    problem: Problem,
    folds: list[Split],
    rng: np.random.Generator,
) -> Candidate:
    """A list that imitates a smooth model on simulated cases.

    It is expected to cost what the teacher did out of sample, plus what the teacher thinks is
    lost by following the list in its place. That spares refitting the teacher for every fold.
    """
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
    risks = costs.risks(teacher.unseen, problem.amounts) * weights[:, None]
    believed = attrs.evolve(sample, losses=np.ascontiguousarray(risks.T))
    shortfall = believed.costs(search.rules, search.default) - risks.min(axis=1)
    own = sample.losses[cheapest(risks), sample.everyone]
    return Candidate.of("imitation", search, own + shortfall)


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


def clearly_cheaper(one: Candidate, other: Candidate) -> bool:
    """Whether `one` saves more than the standard error of the saving."""
    savings = other.costs - one.costs
    return bool(savings.sum() >= savings.std() * np.sqrt(len(savings)))
