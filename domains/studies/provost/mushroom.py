"""Provost, section 3: better safe than sorry, from 100 mushrooms."""

from collections.abc import Iterator, Sequence

from domains import load
from domains.studies import Study
from domains.studies.provost import risk_study
from evaluators import RiskPenalty, Tradeoff, compare
from policies import HillClimb, Limits, Loop, Round
from policies.loop.rounds import more_evidence
from policies.loop.steering import operators as ops
from rulelearn import Bias, Vocabulary
from rulelearn.base import StrPath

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

# The attributes that the manual setting does not use, found by trial on other seeds.
UNUSED = "cap-color cap-shape gill-color stalk-color-above-ring stalk-surface-above-ring"
NOT_FOR_WARNING = f"{UNUSED} population spore-print-color"
NOT_FOR_EATING = f"{UNUSED} cap-surface odor stalk-shape stalk-surface-below-ring"


def manual(attributes: Sequence[str]) -> Loop:
    """The paper's manual setting: two fixed passes that keep only rules with no training error.

    The first learns every such rule for poisonous. The second learns those for edible that cover
    a quarter of the edible rows.
    """

    def clean_rules(label: str, coverage: float, unused: str) -> Bias:
        return Bias(
            min_positive={label: coverage, "*": 1},
            min_certainty={label: 0, "*": 1},
            max_negative=0,
            max_conditions=4,
            beam_width=300,
            min_new=0,
            vocabulary=Vocabulary(attributes=[a for a in attributes if a not in unused.split()]),
        )

    def then_edible(history: Sequence[Round]) -> Iterator[Bias]:
        if len(history) == 1:
            yield clean_rules("edible", 0.25, NOT_FOR_EATING)

    return Loop(
        steer=then_edible,
        bias=clean_rules("poisonous", 0, NOT_FOR_WARNING),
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
        "manual": manual(list(domain.X)),
    }
    comparison = compare(
        settings, domain.X, domain.y, domain.costs,
        train_size=100, test_size=915, repeats=repeats, random_state=seed,
    )  # fmt: skip
    method = "The same 100 rows grow and prune the rules. A risky error calls poison edible."
    return risk_study("Mushroom: accuracy against risk", comparison, PAPER, method)


if __name__ == "__main__":
    print(run())
