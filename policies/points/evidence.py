"""The rows that a card is fitted to, and the weight of each class in each."""

import attrs
import numpy as np

from evaluators import Problem
from evaluators.sampled import expected_mass, in_sample
from policies.auto.imitation import lesson, real_share
from policies.auto.search.rows import BinnedRows
from policies.auto.table import Table
from policies.points.search.logistic import Targets
from policies.points.start import stakes_by_class
from rulelearn.base import Floats

_ROWS = 8_000  # real and simulated
_HALFWAY = 1_500  # rows, at which the labels count as much in a risk as the smooth model does
_SHARPNESS = 0.75  # the part of a row's lesser weight that cancels
_WIDEST = 1e-3  # the least weight of a class, as a share of the greatest
_DOUBT = 0.5  # imagined cases of each class, spread over all rows, which keep the weights finite


@attrs.frozen(eq=False)
class Evidence:
    """The real rows and then any simulated ones. `counts` is rows by classes, to fit lines to.

    `real` is the same for the real rows alone, to measure risks on. `unseen` has the probabilities
    that a smooth model gave those rows without seeing them, if one was fitted, and `signal` says by
    how many standard errors they beat chance.
    """

    sample: BinnedRows
    counts: Floats
    real: Floats
    unseen: Floats | None = None
    signal: float | None = None


def from_labels(table: Table) -> Evidence:
    problem = table.problem
    counts = np.eye(len(problem.classes))[problem.labels] * problem.mass[:, None]
    return Evidence(table.sample, counts, counts)


def from_teacher(table: Table, rng: np.random.Generator, *, simulated: bool) -> Evidence:
    taught, own = lesson(table, rng, _ROWS * simulated), from_labels(table).counts
    size, share, problem = len(own), real_share(len(own)), table.problem
    mass = taught.sample.weights.copy()
    mass[:size] -= share * problem.mass
    counts = taught.chances * mass[:, None]
    counts[:size] += share * own
    seen = size / (size + _HALFWAY)
    real = seen * own + (1 - seen) * taught.unseen * expected_mass(problem, taught.unseen)[:, None]
    signal = _signal(own / problem.case_weights, in_sample(problem, taught.unseen))
    return Evidence(taught.sample, counts, real, taught.unseen, signal)


def _signal(counts: Floats, unseen: Floats) -> float:
    mass = counts.sum(axis=1)
    surprises = counts - mass[:, None] * counts.sum(axis=0) / mass.sum()
    agreement = (surprises * (unseen - np.average(unseen, 0, mass))).sum(axis=1)
    return round(float(agreement.sum() / (np.linalg.norm(agreement) or 1)), 1)


def emphasis(problem: Problem) -> Floats:
    """What each class weighs when lines are fitted: what missing it costs, beside the costliest."""
    stakes = stakes_by_class(problem)
    return np.maximum(np.round(stakes / (stakes.max() or 1.0), 7), _WIDEST)


def targets_of(counts: Floats, problem: Problem, toward: int) -> tuple[Targets, float]:
    """Each class weighs as much as missing it costs. Also the loss that stands for a unit of money.

    Where one cut-off will decide, a row's two weights partly cancel. Then the lines are spent on
    getting cases to the right side of it, and less on telling high risks from higher ones.
    """
    stakes = stakes_by_class(problem)
    top = stakes.max() or 1.0
    weighted = counts * emphasis(problem)
    scale = counts.sum() / weighted.sum()
    weighted *= scale
    if len(problem.actions) == len(problem.classes) == 2 and not problem.costs.columns:
        weighted -= _SHARPNESS * weighted.min(axis=1, keepdims=True)
    weighted += weighted.sum(axis=1, keepdims=True) * _DOUBT / weighted.sum()
    columns = weighted.T if len(stakes) > 2 else weighted.T[[toward]]
    arrays = (np.ascontiguousarray(one, np.float32) for one in (weighted.sum(axis=1), columns))
    return Targets(*arrays), scale / top
