"""Provost, section 3: fewer false assurances on the Ljubljana breast cancer table."""

from domains import load
from domains.studies import Study
from domains.studies.provost import risk_study
from evaluators import RiskPenalty, Tradeoff, compare
from policies import HillClimb, Loop
from policies.loop.steering import operators as ops
from rulelearn import Bias, Vocabulary
from rulelearn.base import StrPath

PAPER = {"accuracy": (0.703, 0.181), "risk-averse": (0.445, 0.044)}
CLEAR, RECURS = "no-recurrence-events", "recurrence-events"
COVERAGE = HillClimb(
    [ops.halve_positive, ops.double_positive, ops.halve_negative, ops.double_negative]
)

ACCURACY = Loop(
    steer=COVERAGE,
    bias=Bias(
        min_positive=0.2,
        max_negative=0.06,
        min_certainty=0.6,
        max_conditions=3,
        beam_width=10,
        min_new=0,
    ),
    score=Tradeoff(accuracy=1, cost=0),
    default="most-frequent",
    holdout=0.5,
)

RISK_AVERSE = Loop(
    steer=COVERAGE,
    bias=Bias(
        min_positive={CLEAR: 0.1, RECURS: 0.3},
        max_negative={CLEAR: 0.3, RECURS: 0.2},
        min_certainty={CLEAR: 0.85, RECURS: 0.5},
        max_conditions=2,
        beam_width=30,
        min_new=0,
        vocabulary=Vocabulary(negation=True),
    ),
    score=RiskPenalty(6),
    pruning="cautious",
    evidence="veto",
    default=RECURS,
    holdout=0.5,
)


def run(*, repeats: int = 50, seed: int = 0, data_dir: StrPath | None = None) -> Study:
    domain = load("breast-cancer", data_dir=data_dir)
    comparison = compare(
        {"accuracy": ACCURACY, "risk-averse": RISK_AVERSE}, domain.X, domain.y, domain.costs,
        train_size=200, test_size=86, repeats=repeats, random_state=seed,
    )  # fmt: skip
    method = "100 rows grow the rules and 100 prune them. A risky error misses a recurrence."
    return risk_study("Breast cancer: accuracy against risk", comparison, PAPER, method)


if __name__ == "__main__":
    print(run())
