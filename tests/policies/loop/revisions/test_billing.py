import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, strategies as st

from evaluators import Costs, Price, Problem
from policies.loop.revisions.billing import bill
from policies.testing import problems, rule_sets
from rulelearn import Condition, Rule, RuleSet
from tests.examples import examples


def by_hand(rules, problem):
    """A row at a time: each rule in turn, its cheapest test first, until the row is decided."""
    tariff, place, total = problem.tariff, problem.schema.index, 0.0
    checked = list(rules.rules)
    while checked and checked[-1].action == rules.default:
        checked.pop()
    for row, weight in enumerate(problem.mass):
        case, bought = problem.cases.take(np.array([row])), []
        for rule in checked:
            tests = sorted(rule.conditions, key=lambda test: place(test.attribute))
            for test in sorted(tests, key=lambda test: tariff.full[place(test.attribute)]):
                bought.append(place(test.attribute))
                if not test.holds(case)[0]:
                    break
            else:
                break
        opened = set()
        for test in dict.fromkeys(bought):
            price = tariff.discounted if tariff.groups[test] in opened - {-1} else tariff.full
            total += weight * tariff.money(price)[test]
            opened.add(tariff.groups[test])
    return total


@examples(30, phases=[Phase.generate])
@given(problems(max_rows=12).filter(lambda problem: problem.tariff.for_sale.any()), st.data())
def test_the_bill_on_bitsets_is_that_of_each_row_added_up(problem, data):
    drawn = data.draw(rule_sets(problem))
    rules = type(drawn)(drawn.rules, drawn.default, drawn.actions)
    billed = bill(rules, problem.coverage(), problem.expected_prices())
    assert billed == pytest.approx(by_hand(rules, problem))


def test_a_price_that_depends_on_the_case_is_that_of_the_rows_which_pay_it():
    X = pd.DataFrame({"heart": ["yes", "no", "no"], "scan": ["dark", "dark", "clear"]})
    costs = Costs(tests=[Price("scan", 300, when="heart = yes"), Price("scan", 90)])
    problem = Problem.of(X, ["ill", "ill", "well"], costs, sample_weight=[1, 2, 4])
    tests = [Condition("heart", "=", "no"), Condition("scan", "=", "dark")]
    for own, total in (tests, 6 * 90), (tests[1:], 300 + 6 * 90):
        rules = RuleSet([Rule(own, "ill")], "well", problem.actions)
        assert bill(rules, problem.coverage(), problem.expected_prices()) == pytest.approx(total)
