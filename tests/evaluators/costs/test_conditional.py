"""Prices that depend on the case, against hand arithmetic and a biller that tries every value."""

import io
import itertools
import operator

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Offer, Price, Problem
from evaluators.buying import consult
from evaluators.costs import Tariff
from rulelearn import Condition, InputError, encode

VALUES = {"age": [20, 40, 50, 60, 70], "ward": ["a", "b", "c"], "heart": [False, True]}
TABLE = pd.DataFrame(itertools.product(*VALUES.values()), columns=list(VALUES))
TABLE = TABLE.assign(scan=1.0, blood=2.0)
CLASSES = pd.Series(["ill", "well"] * 15, name="outcome")
SCHEMA = encode(TABLE).schema
SCAN = SCHEMA.index("scan")


def read(text, header="attribute,cost,when"):
    return Costs.read(tests=io.StringIO(f"{header}\n{text}\n"))


def problem_of(text, **options):
    return Problem.of(TABLE, CLASSES, read(text), **options)


def cases_of(*rows):
    return encode(pd.DataFrame(list(rows), columns=TABLE.columns, dtype=object), SCHEMA)


def scan_prices(text, *rows, tried=()):
    tariff = Tariff.of(read(text).tests, SCHEMA)
    bought = np.tile(TABLE.columns.isin(tried), (len(rows), 1))
    return tariff.money(tariff.quote(bought, cases_of(*rows)))[:, SCAN].tolist()


def test_the_first_row_that_holds_sets_the_price_and_a_gap_the_dearest():
    text = "scan,50,age > 60\nscan,300,heart = yes\nscan,90,"
    rows = [{"age": age, "heart": heart} for age in (70, 40, None) for heart in (True, False, None)]
    assert scan_prices(text, *rows) == [50, 50, 50, 300, 90, 300, 300, 90, 300]


def test_rows_that_cover_every_value_shadow_a_later_one():
    text = "scan,20,heart = no AND age > 60\nscan,10,heart = no AND age <= 60\nscan,500,"
    assert scan_prices(text, {"heart": False}, {"heart": False, "age": 60}, {}) == [20, 10, 500]


@pytest.mark.filterwarnings("ignore:column 'ward' has values")
def test_a_case_that_no_row_takes_pays_the_dearest():
    rows = [{"ward": ward} for ward in ("a", "b", "c", "new")]
    assert scan_prices("scan,5,ward = a\nscan,9,ward = b", *rows) == [5, 9, 9, 9]


def test_a_gap_is_missing_only_when_it_cannot_be_filled():
    text = "scan,10,age is missing\nscan,300,age > 60\nscan,90,"
    assert scan_prices(text, {}) == [10]
    assert scan_prices(text + "\nage,1,", {}) == [300]
    assert scan_prices(text + "\nage,1,", {}, tried=["age"]) == [10]
    assert scan_prices("scan,300,age > 60\nscan,90,\nage,1,", {}, tried=["age"]) == [300]
    assert scan_prices("scan,10,age > 60 or missing\nscan,90,\nage,1,", {}) == [90]


SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
SIGNS |= {"=": operator.eq, "!=": operator.ne}


def drawn_rows(rng):
    """Rows of a price and its conditions, as (attribute, sign, value)."""

    def condition(name):
        signs = list(SIGNS) if name == "age" else ["=", "!="]
        values = [40, 60] if name == "age" else VALUES[name]
        return name, signs[rng.integers(len(signs))], values[rng.integers(len(values))]

    sizes = [*rng.integers(1, 3, rng.integers(1, 5)), *[0] * rng.integers(2)]
    names = [rng.choice(list(VALUES), size).tolist() for size in sizes]
    return [(int(rng.integers(1, 99)), list(map(condition, own))) for own in names]


def first_row(rows, case):
    holds = [all(SIGNS[sign](case[name], v) for name, sign, v in tests) for _, tests in rows]
    return holds.index(True) if any(holds) else None


def completions(case):
    options = [VALUES[name] if case[name] is None else [case[name]] for name in VALUES]
    return [dict(zip(VALUES, values, strict=True)) for values in itertools.product(*options)]


def test_quotes_and_refusals_match_a_trial_of_every_value():
    rng, accepted = np.random.default_rng(0), 0
    partial = itertools.product(*([*values, None] for values in VALUES.values()))
    partial = [dict(zip(VALUES, values, strict=True)) for values in partial]
    cases = cases_of(*partial)
    for _ in range(120):
        rows = drawn_rows(rng)
        prices = [Price("scan", cost, when=[Condition(*t) for t in tests]) for cost, tests in rows]
        if {first_row(rows, case) for case in completions(partial[-1])} - {None} != set(
            range(len(rows))
        ):
            with pytest.raises(InputError, match="the price of 'scan'"):
                Tariff.of(prices, SCHEMA)
            continue
        accepted += 1
        costs = dict(enumerate(cost for cost, _ in rows))
        costs[None] = max(costs.values())
        expected = [max(costs[first_row(rows, c)] for c in completions(case)) for case in partial]
        offer = Offer.opening(Tariff.of(prices, SCHEMA), cases)
        assert offer.prices[:, SCAN].tolist() == expected
    assert accepted > 40


def test_the_span_of_a_price_follows_the_conditions_that_hold():
    tariff = problem_of("scan,50,age > 60\nscan,300,heart = yes\nscan,90,").tariff
    young, fit = Condition("age", "<=", 45), Condition("heart", "=", False)
    assert tariff.span(SCAN) == (50, 300)
    assert tariff.span(SCAN, [young]) == (90, 300)
    assert tariff.span(SCAN, [young, fit]) == (90, 90)
    assert tariff.span(SCAN, [Condition("age", ">", 45), fit]) == (50, 90)
    assert tariff.needs(SCAN) == ("age", "heart")
    alone = tariff.take(np.array([SCAN]))
    assert alone.money(alone.quote(np.zeros((1, 1), bool), cases_of({"age": 70}))) == 50


class Script:
    """Orders the given sets of tests in turn."""

    def __init__(self, *orders):
        self.orders = [TABLE.columns.isin(order) for order in orders]

    def predict(self, cases):
        return np.zeros(len(cases), dtype=int)

    def request(self, cases, offer):
        order = np.zeros_like(offer.wanting)
        for tests in reversed(self.orders):
            due = (offer.wanting & tests).any(axis=1) & offer.fits(offer.wanting & tests)
            order[due] = (offer.wanting & tests)[due]
        return order


def spent(costs, *orders, **terms):
    lab = cases_of(*({"heart": heart, "scan": 1, "blood": 1} for heart in (True, False)))
    tariff = Problem.of(TABLE, CLASSES, costs).tariff
    return consult(Script(*orders), lab.hide(lab.known), lab, tariff, **terms).spent.tolist()


def test_an_order_is_priced_by_what_was_known_when_it_was_placed():
    costs = read("scan,300,heart = yes\nscan,90,\nheart,5,")
    assert spent(costs, ["heart"], ["scan"]) == [305, 95]
    assert spent(costs, ["scan"], ["heart"]) == [305, 305]
    assert spent(costs, ["heart", "scan"]) == [305, 305]
    assert spent(costs, ["heart"], ["scan"], budget=100) == [5, 95]


def test_each_row_has_its_own_discount():
    rows = "scan,300,299,A,heart = yes\nscan,90,70,A,\nblood,10,6,A,\nheart,5,,,"
    costs = read(rows, "test,price,discounted,group,Only if")
    assert spent(costs, ["heart"], ["blood"], ["scan"]) == [5 + 10 + 299, 5 + 10 + 70]
    assert spent(costs, ["heart"], ["blood", "scan"]) == [5 + 300 + 6, 5 + 10 + 70]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("scan,5,age", "is no condition"),
        ("scan,5,ward = 'a", "quote is opened"),
        ("scan,5,age > 60 or ward = a", "has no OR"),
        ("scan,5,aeg > 60", "no attribute 'aeg'.*age"),
        ("scan,5,ward = z", "never had the value 'z'"),
        ("scan,5,ward > 3", "is categorical"),
        ("scan,5,age = old", "is not a number"),
        ("scan,5,Outcome = ill", "is the class"),
        ("scan,5,scan > 0", "its own value"),
        ("scan,5,age > 60 AND age < 50", "no case can meet"),
        ("scan,5,heart != yes AND heart != no", "no value met in training"),
        ("scan,5,age > 65", "earlier rows take every case"),
        ("scan,5,age < 10", "none of the 30 training rows"),
        ("scan,5,ward is missing", "none of the 30 training rows"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(row, cause):
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        problem_of(f"scan,7,age > 60\n{row}\nscan,9,")


def test_rows_that_cannot_follow_each_other_are_refused():
    with pytest.raises(InputError, match=r"line 3: .*put that one last"):
        read("scan,90,\nscan,300,heart = yes")
    with pytest.raises(InputError, match=r"line 4: .*earlier rows take every case"):
        problem_of("scan,1,heart = yes\nscan,2,heart = no\nscan,3,")
    with pytest.raises(InputError, match=r"line 3: .*differ in group"):
        read("scan,300,A,heart = yes\nscan,90,,", "attribute,cost,group,when")
    with pytest.raises(InputError, match=r"line 2: .*left out"):
        problem_of("scan,1,heart = yes", ignore=["heart"])
    with pytest.raises(InputError, match="when takes text"):
        Price("scan", 1, when=lambda case: True)


def test_a_workbook_holds_conditions(tmp_path):
    rows = [("scan", 300, "ward in {a, b}"), ("scan", 90, None)]
    pd.DataFrame(rows, columns=["Test", "Cost", "Condition"]).to_excel(
        tmp_path / "p.xlsx", index=False
    )
    wanted = Price("scan", 300, when=Condition("ward", "in", ["a", "b"])), Price("scan", 90)
    assert Costs.read(tests=tmp_path / "p.xlsx").tests == wanted
