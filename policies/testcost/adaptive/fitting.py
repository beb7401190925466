"""A `Mixture` from a problem: with its members weighed by validation, or at given weights."""

import attrs
import numpy as np

from evaluators import Problem
from policies.testcost.adaptive.model.member import Binning
from policies.testcost.adaptive.model.mixture import Mixture
from policies.testcost.adaptive.model.opening import Opening, price_key
from policies.testcost.adaptive.sample import sample_of, subsample
from policies.testcost.adaptive.weighing import Shares, Weighing

_CELLS, _LEAST_ROWS, _MOST_ROWS = 2_000_000, 2000, 20_000


@attrs.frozen(eq=False)
class Weighed:
    """The mixture, the `shares` of all models tried, and a row of history for each."""

    mixture: Mixture
    shares: Shares
    history: list[dict[str, object]]


def weighed(problem: Problem, depth: int, rng: np.random.Generator) -> Weighed | None:
    """None if nothing tells the cases apart."""
    weighing = Weighing(problem.totals / problem.totals.sum(), depth, rng)
    if (rows := _rows(problem, weighing)) is None:
        return None
    run = weighing.loop.run(rows, np.random.default_rng(0))  # its parts draw from `rng`
    history = [
        {"model": m.name, "states": len(m.labels), "log_loss": r.outcome.cost, "weight": weight}
        for m, r, weight in zip(weighing.members, run.rounds, run.chosen.bias, strict=False)
    ]
    return Weighed(run.model, run.chosen.bias, history)


def refitted(problem: Problem, shares: Shares, rng: np.random.Generator) -> Mixture | None:
    """As `weighed`, without the validation."""
    weighing = Weighing(problem.totals / problem.totals.sum(), 1, rng)
    rows = _rows(problem, weighing)
    return None if rows is None else weighing.mixture(rows, shares)


def moved(mixture: Mixture, learned: Problem, used: Problem) -> Mixture:
    """The same mixture for a problem that has its attributes in another order."""
    new = [used.schema.index(name) for name in learned.schema.names]
    old, binning, opening = np.argsort(new), mixture.binning, mixture.opening
    return attrs.evolve(
        mixture,
        binning=Binning([binning.cuts[n] for n in old], [binning.groups[n] for n in old]),
        members=[attrs.evolve(m, places=[new[n] for n in m.places]) for m in mixture.members],
        tests=[new[n] for n in mixture.tests],
        opening=opening and Opening(opening.tree, price_key(used.tariff)),
    )


def _rows(problem: Problem, weighing: Weighing) -> Problem | None:
    most = int(np.clip(_CELLS // max(len(problem.schema), 1), _LEAST_ROWS, _MOST_ROWS))
    rows, priors = subsample(problem, most, weighing.rng), weighing.priors
    return rows if len(sample_of(rows, priors)[1].places) and np.count_nonzero(priors) > 1 else None
