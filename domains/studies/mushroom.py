"""Provost, section 3: better safe than sorry, from 100 mushrooms."""

from domains import load
from domains.studies import Study
from domains.studies.provost import risk_study
from evaluators import RiskPenalty, Tradeoff, compare
from policies import HillClimb, Limits, Loop
from policies import operators as ops
from policies.rounds import more_evidence
from policies.steering import once
from rulelearn import Bias, Vocabulary
from rulelearn.files import StrPath

PAPER = {"accuracy": (0.963, 0.027), "risk-averse": (0.822, 0.0016), "manual": (0.845, 0.0004)}

# A few wide rules generalise best from so few rows, and `!=` makes wide rules possible.
ACCURACY = Loop(
    bias=Bias(
        min_positive=0.3,
        max_negative=0.03,
        min_certainty=0.9,
        max_conditions=3,
        beam_width=2,
        min_new=0,
        vocabulary=Vocabulary(negation=True),
    ),
    score=Tradeoff(accuracy=1, cost=0),
    holdout=0,
)

# Most biases make no risky error on 100 rows, so ties go to the one that demands more evidence.
RISK_AVERSE = Loop(
    steer=HillClimb(
        [
            ops.ScaleCoverage("edible", 2),
            ops.ScaleCoverage("edible", 0.5),
            ops.keep_every_rule,
            ops.add_condition,
        ],
        longest=4,
    ),
    bias=Bias(min_positive=0.15, max_negative=0, max_conditions=3, beam_width=200),
    score=RiskPenalty(10),
    prefer=more_evidence,
    merge=False,
    pruning="cautious",
    evidence="veto",
    default="poisonous",
    stop=Limits(perfect=False),
    holdout=0,
)

# Found by trial on other seeds: without these, fewer good mushrooms are rejected at equal risk.
LEFT_OUT = {
    "cap-color",
    "cap-shape",
    "gill-color",
    "stalk-color-above-ring",
    "stalk-surface-above-ring",
}


def manual(attributes: list[str]) -> Loop:
    """One pass: eat on a clean rule that covers 30% of the edible, unless any clean rule warns."""
    bias = Bias(
        min_positive={"edible": 0.3, "poisonous": 0},
        max_negative=0,
        min_certainty=0,
        max_conditions=4,
        beam_width=300,
        min_new=0,
        vocabulary=Vocabulary(attributes=attributes),
    )
    return Loop(
        steer=once,
        bias=bias,
        score=RiskPenalty(10),
        pruning="cautious",
        evidence="veto",
        default="poisonous",
        holdout=0,
    )


def run(*, repeats: int = 50, seed: int = 0, data_dir: StrPath | None = None) -> Study:
    domain = load("mushroom", data_dir=data_dir)
    settings = {
        "accuracy": ACCURACY,
        "risk-averse": RISK_AVERSE,
        "manual": manual([name for name in domain.X if name not in LEFT_OUT]),
    }
    comparison = compare(
        settings, domain.X, domain.y, domain.costs,
        train_size=100, test_size=915, repeats=repeats, random_state=seed,
    )  # fmt: skip
    method = "The same 100 rows grow and prune the rules. A risky error calls poison edible."
    return risk_study("Mushroom: accuracy against risk", comparison, PAPER, method)


if __name__ == "__main__":
    print(run())
