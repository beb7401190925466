import warnings

import numpy as np
import pandas as pd
from hypothesis import given

from rulelearn import encode
from rulelearn.notation.parser import parse_rules
from rulelearn.rules.subsumption import Finding, review, subsumption
from tests.examples import examples
from tests.rule_sets import ACTIONS, EVERY_CASE, SCHEMA, rule_sets

with warnings.catch_warnings(action="ignore"):
    CASES = encode(pd.concat([EVERY_CASE, EVERY_CASE.assign(**{"a=b": "unseen"})]), SCHEMA)


@examples(150)
@given(rule_sets())
def test_findings_match_brute_force(rules):
    covers = {number: rule.covers(CASES) for number, rule in enumerate(rules.rules, 1)}
    possible = [number for number in covers if covers[number].any()]
    edges = {
        (a, b) for a in possible for b in possible if a != b and (covers[a] >= covers[b]).all()
    }
    assert set(subsumption(rules, SCHEMA).edges) == edges

    findings, voting = review(rules, SCHEMA), rules.evidence == "vote"
    alive = possible if voting else rules.decide(CASES) + 1
    assert {f.rule for f in findings if f.kind != "subsumed"} == set(covers) - set(alive)
    for finding in findings:
        union = np.any([covers[number] for number in finding.by], axis=0)
        assert (union >= covers[finding.rule]).all()
        rest = rules.with_rules(r for n, r in enumerate(rules.rules, 1) if n != finding.rule)
        assert voting or (rest.predict(CASES) == rules.predict(CASES)).all()


def test_each_kind_by_hand():
    text = """
        IF cost ($) > 9 AND order = né THEN review
        IF cost ($) > 8 THEN ok
        IF cost ($) > 5 THEN ok
        IF cost ($) <= 5 THEN review
        IF cost ($) != 7 THEN ok
        IF cost ($) > 5 AND cost ($) < 5 THEN ok
        ELSE ok
    """
    findings = review(parse_rules(text, SCHEMA, ACTIONS), SCHEMA)
    assert findings[0] == Finding(2, "subsumed", (3,))
    assert [(f.rule, f.kind) for f in findings[1:]] == [(5, "unreachable"), (6, "contradictory")]
    assert {3, 4} <= set(findings[1].by)
