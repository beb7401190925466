"""`least_risk_gaps`, against hand arithmetic and against trying each change on blanked tables."""

import attrs
import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Per, Problem, RiskPenalty
from policies import Loop, PolicyClassifier, least_risk_gaps, read_rules
from rulelearn import Condition, Rule, RuleSet


def costs(miss, alarm=1):
    return Costs({("bad", "ok"): miss, ("ok", "bad"): alarm})


def chosen(text, X, y, stated, keeps=None, **options):
    problem = Problem.of(X, y, stated, **options)
    rules = read_rules(text, X, y, stated)
    return str(least_risk_gaps(rules, problem, keeps)).replace("\n", "; ")


def ages(gaps=0, of="ok", rows=100):
    """A fifth are over 79, and those are bad."""
    age = np.arange(rows) % 100
    X = pd.DataFrame({"age": [*age, *[np.nan] * gaps]})
    return X, [*np.where(age > 79, "bad", "ok"), *[of] * gaps]


OLD = "IF age > 79 THEN bad\nELSE ok"


@pytest.mark.parametrize(
    ("miss", "gaps", "of", "flagged"),
    [
        (5, 0, "ok", True),  # 0.2 x 5 against 0.8
        (4, 0, "ok", True),  # a tie goes to the safer
        (3, 0, "ok", False),
        (9, 9, "ok", True),  # ten blanked cases save 10 x (1.8 - 0.8), and real gaps lose 1 each
        (9, 11, "ok", False),
        (1, 5, "bad", False),
        (1, 7, "bad", True),
    ],
)
def test_real_gaps_are_weighed_against_ten_blanked_cases(miss, gaps, of, flagged):
    assert ("or missing" in chosen(OLD, *ages(gaps, of), costs(miss))) == flagged


@pytest.mark.parametrize(("gaps", "flagged"), [(1, True), (30, False)])
def test_a_sample_of_a_large_table_keeps_its_few_gaps_as_they_are(gaps, flagged):
    assert ("or missing" in chosen(OLD, *ages(gaps, rows=60_000), costs(9))) == flagged


def test_weights_and_costs_by_row_count():
    X, y = ages()
    assert "or missing" in chosen(OLD, X, y, costs(1), sample_weight=1 + 4 * (X["age"] > 79))
    assert "or missing" in chosen(OLD, X, y, costs(Per("age", 0.05)))  # 4.5 for a bad case
    assert "or missing" not in chosen(OLD, X, y, costs(Per("age", 0.04)))


def test_a_gap_goes_to_review_if_that_is_cheapest():
    text = "IF age > 79 THEN bad\nIF age > 70 AND age <= 79 THEN review\nELSE ok"
    stated = Costs({("bad", "ok"): 20, ("ok", "bad"): 5, ("*", "review"): 1})
    assert chosen(text, *ages(), stated) == (
        "IF age > 79 THEN bad; "
        "IF (age > 70 or missing) AND (age <= 79 or missing) THEN review; ELSE ok"
    )


def test_locked_rules_and_rejected_changes_stay():
    locked = "IF age > 79 THEN bad LOCKED\nELSE ok"
    assert "missing" not in chosen(locked, *ages(), costs(100))
    text = "IF age > 89 THEN bad\nIF age > 79 THEN bad\nELSE ok"
    assert chosen(text, *ages(), costs(100)).count("missing") == 1  # a second would be idle
    for place in (0, 1):
        found = chosen(
            text, *ages(), costs(100), lambda r, n=place: "missing" not in str(r.rules[n])
        )
        assert ["missing" in line for line in found.split("; ")] == [place == 1, place == 0, False]


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"IF x{n} > 79 THEN bad\n" for n in range(4)) + "ELSE ok",
        "EVIDENCE vote\n" + "".join(f"IF x{n} > 79 THEN bad\n" for n in range(4)) + "ELSE ok",
        "IF " + " AND ".join(f"x{n} <= 79" for n in range(4)) + " THEN ok\nELSE bad",
    ],
)
@pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")
def test_a_row_of_only_gaps_is_safe_where_columns_stand_in_for_each_other(text):
    X, y = ages()
    X = pd.DataFrame({f"x{n}": X["age"] for n in range(4)})
    problem = Problem.of(X, y, costs(20))
    rules = read_rules(text, X, y, costs(20))
    found = least_risk_gaps(rules, problem)
    empty = problem.cases.hide(problem.cases.known)
    assert found.actions[found.predict(empty)[0]] == "bad"
    one_blank = [problem.cases.hide(np.eye(4, dtype=bool)[[n]]) for n in range(4)]
    assert sum(problem.outcome(found.predict(cases)).cost > 0 for cases in one_blank) == 1


def risk(rules, problem, column):
    """The stated cost of a column's gaps, by predicting on blanked copies of the table."""
    real = problem.cases.gaps(column)
    losses = problem.costs.losses(problem.labels, problem.amounts)
    total = 0.0
    for other in range(len(problem.schema)):
        hidden = np.isin(np.arange(len(problem.schema)), [column, other])[None]
        paid = losses[np.arange(len(problem)), rules.predict(problem.cases.hide(hidden))]
        total += paid[real].sum() + 10 * paid[~real].mean() if other == column else 0
        total += 0.5 * paid[~real].mean() if other != column else 0
    return total


@pytest.mark.parametrize("evidence", ["first-match", "veto", "vote", lambda c: c.max(axis=0)])
@pytest.mark.parametrize("seed", range(3))
def test_no_single_change_is_cheaper_and_whole_rows_keep_their_decisions(evidence, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(6, size=(150, 3)), columns=list("abc"))
    y = np.array(["p", "q", "r"])[(X.sum(axis=1) + rng.integers(3, size=150)) // 6]
    stated = Costs({(t, p): int(rng.integers(2, 5)) for t in "pqr" for p in "pqr" if t != p})
    problem = Problem.of(X.mask(rng.random(X.shape) < [0.1, 0.02, 0]), y, stated)
    listed = [
        Rule(
            [Condition(str(name), rng.choice(["<=", ">"]), rng.integers(1, 4)) for name in pair],
            rng.choice(problem.actions),
            rng.choice([0.5, 0.7, 1]),
        )
        for pair in ["ab", "bc", "ac"] * 2
    ]
    rules = RuleSet(listed, "q", problem.actions, evidence, problem.caution)
    found = least_risk_gaps(problem.counted(rules), problem)
    assert found.counts == problem.counted(found).counts
    whole = problem.cases.take(problem.cases.known.all(axis=1))
    assert (found.decide(whole) == rules.decide(whole)).all()
    assert found == least_risk_gaps(rules, problem.take(rng.permutation(150)))
    for place, rule in enumerate(found.rules):
        for test in rule.conditions:
            turned = attrs.evolve(test, or_missing=not test.or_missing)
            other = attrs.evolve(
                rule, conditions=[turned if c is test else c for c in rule.conditions]
            )
            changed = found.with_rules([*found.rules[:place], other, *found.rules[place + 1 :]])
            column = problem.schema.index(test.attribute)
            assert risk(changed, problem, column) >= risk(found, problem, column) - 1e-9


@attrs.frozen
class Fixed:
    allows: bool = True

    def __call__(self, problem, bias, held, rng):
        return RuleSet([Rule([Condition("age", ">", 79)], "bad")], "ok", problem.actions)

    def keeps(self, rules, bias, context):
        assert (bias, len(context.whole)) == ("only", 100)
        return self.allows


@pytest.mark.parametrize(
    ("settings", "miss", "action"),
    [
        ({}, 20, "bad"),
        ({"gaps": "fail"}, 20, "ok"),
        ({"learner": Fixed(allows=False)}, 20, "ok"),
        ({}, 1, "ok"),
        ({"score": RiskPenalty(20, ("bad", "ok"))}, 1, "bad"),
    ],
)
def test_a_loop_decides_gaps_by_its_score(settings, miss, action):
    loop = Loop(**{"learner": Fixed(), "bias": "only", "steer": lambda _: None, **settings})
    model = PolicyClassifier(loop, costs(miss)).fit(*ages())
    assert model.predict(pd.DataFrame({"age": [None, 3, 90]})).tolist() == [action, "ok", "bad"]
