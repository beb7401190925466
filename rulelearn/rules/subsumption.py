"""Which rules can never matter, judged on every possible case rather than on some rows."""

import math
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any, Literal

import attrs
import numpy as np

from rulelearn.base import Array, Mask
from rulelearn.data import UNSEEN, Attribute, Schema
from rulelearn.rules.conditions import Condition, edges
from rulelearn.rules.ruleset import RuleSet

# The cases that a rule covers: for each attribute that it tests, a bit per kind of value allowed.
Region = dict[str, int]

_ANY = -1
_MOST_STEPS = 20_000  # for one rule; covering by a union is NP-hard, so past this it is let be


@attrs.frozen
class Finding:
    """A fault of one rule, as `review` reports it.

    Parameters
    ----------
    rule
        The rule's number, from 1.
    kind
        `"contradictory"`: no case can meet it. `"unreachable"`: earlier rules take all its cases.
        `"subsumed"`: another rule with the same action covers them.
    by
        The numbers of the other rules involved.

    Examples
    --------
    >>> print(Finding(3, "subsumed", by=(4,)))
    Rule 3 is subsumed: rule 4 covers all its cases, with the same action.
    """

    rule: int
    kind: Literal["contradictory", "unreachable", "subsumed"]
    by: tuple[int, ...] = ()

    def __str__(self) -> str:
        others = ", ".join(map(str, self.by))
        takes = f"rules {others} take" if len(self.by) > 1 else f"rule {others} takes"
        causes = {
            "contradictory": "no case can meet all its conditions",
            "unreachable": f"{takes} all its cases first",
            "subsumed": f"rule {others} covers all its cases, with the same action",
        }
        return f"Rule {self.rule} is {self.kind}: {causes[self.kind]}."


def subsumption(rules: RuleSet, schema: Schema) -> Any:
    """A networkx DiGraph that shows which rules cover all the cases of which others.

    It has a node for each rule number, from 1, and an edge from the wider rule to the narrower. A
    rule that no case can meet has no edges.

    Parameters
    ----------
    rules
        The rule set.
    schema
        The attributes, such as an encoded table's `schema`.

    Examples
    --------
    >>> import pandas as pd
    >>> from rulelearn import Condition, Rule, RuleSet, encode
    >>> schema = encode(pd.DataFrame({"age": [20, 70]})).schema
    >>> rules = [Rule([Condition("age", ">", age)], "refer") for age in (50, 60)]
    >>> rules = RuleSet(rules, "pass", ["pass", "refer"])
    >>> list(subsumption(rules, schema).edges)
    [(1, 2)]
    """
    import networkx as nx

    regions = {n: r for n, r in enumerate(_regions(rules, schema), 1) if all(r.values())}
    graph = nx.DiGraph()
    graph.add_nodes_from((n, {"rule": rule}) for n, rule in enumerate(rules.rules, 1))
    graph.add_edges_from((a, b) for a, b in permutations(regions, 2) if _in(regions[b], regions[a]))
    return graph


def review(rules: RuleSet, schema: Schema) -> tuple[Finding, ...]:
    """Find the rules that can never matter, with at most one `Finding` for each.

    Removing a contradictory or unreachable rule changes no prediction. Nor does removing a subsumed
    one, except in a vote, where it still adds its certainty. A narrow rule that gets ahead of a
    rival is therefore not called subsumed.

    Parameters
    ----------
    rules
        The rule set.
    schema
        The attributes, such as an encoded table's `schema`.

    Examples
    --------
    >>> import pandas as pd
    >>> from rulelearn import Condition, Rule, RuleSet, encode
    >>> schema = encode(pd.DataFrame({"age": [20, 70]})).schema
    >>> rules = [Rule([Condition("age", ">", age)], "refer") for age in (50, 60)]
    >>> rules = RuleSet(rules, "pass", ["pass", "refer"])
    >>> print(*review(rules, schema))
    Rule 2 is unreachable: rule 1 takes all its cases first.
    """
    regions, graph = _regions(rules, schema), subsumption(rules, schema)
    findings = []
    for number, region in enumerate(regions, 1):
        wider = sorted(graph.predecessors(number))
        if not all(region.values()):
            findings.append(Finding(number, "contradictory"))
        elif rules.in_order and (by := _blockers(number, regions, wider)):
            findings.append(Finding(number, "unreachable", by))
        else:
            heirs = [n for n in wider if _inherits(n, number, rules, regions)]
            # Of two equal rules, only the later is reported.
            heirs = [n for n in heirs if n < number or not graph.has_edge(number, n)]
            findings += [Finding(number, "subsumed", (n,)) for n in heirs[:1]]
    return tuple(findings)


def _inherits(wide: int, narrow: int, rules: RuleSet, regions: Sequence[Region]) -> bool:
    """Whether the narrow rule's cases would get the same action from the wide one."""
    action = rules.verdicts[narrow - 1]
    between = range(narrow, wide - 1) if rules.in_order else ()
    return rules.verdicts[wide - 1] == action and not any(
        rules.verdicts[place] != action and _meet(regions[place], regions[narrow - 1])
        for place in between
    )


def _blockers(number: int, regions: Sequence[Region], wider: Sequence[int]) -> tuple[int, ...]:
    """Earlier rules that between them cover all of a rule's cases; none if a case gets through."""
    if wider and wider[0] < number:
        return (wider[0],)
    pending, used = [(regions[number - 1], list(range(number - 1)))], set[int]()
    for _ in range(_MOST_STEPS):
        if not pending:
            return tuple(sorted(used))
        piece, earlier = pending.pop()
        earlier = [place for place in earlier if _meet(piece, regions[place])]
        if not earlier:
            break
        place = next((place for place in earlier if _in(piece, regions[place])), earlier[0])
        used.add(place + 1)
        pending += [(part, earlier) for part in _outside(piece, regions[place])]
    return ()


def _in(inner: Region, outer: Region) -> bool:
    return not any(inner.get(name, _ANY) & ~allowed for name, allowed in outer.items())


def _meet(one: Region, other: Region) -> bool:
    return all(one.get(name, _ANY) & allowed for name, allowed in other.items())


def _outside(region: Region, other: Region) -> Iterator[Region]:
    """What is left of a region without the other, as regions that do not overlap."""
    rest = dict(region)
    for name, allowed in other.items():
        if left := rest.get(name, _ANY) & ~allowed:
            yield {**rest, name: left}
        rest[name] = rest.get(name, _ANY) & allowed


def _regions(rules: RuleSet, schema: Schema) -> list[Region]:
    tests: dict[str, set[Condition]] = {}
    for rule in rules.rules:
        for condition in rule.conditions:
            tests.setdefault(condition.attribute, set()).add(condition)
    bits: dict[Condition, int] = {}
    for name, conditions in tests.items():
        values = probes(schema[name], conditions)
        bits |= {condition: _bits(condition.test(schema[name], values)) for condition in conditions}
    regions: list[Region] = [{} for _ in rules.rules]
    for region, rule in zip(regions, rules.rules, strict=True):
        for condition in rule.conditions:
            region[condition.attribute] = region.get(condition.attribute, _ANY) & bits[condition]
    return regions


def probes(attribute: Attribute, conditions: set[Condition]) -> Array:
    """An encoded value of every kind that the conditions can tell apart."""
    if not attribute.ordered:
        return np.arange(UNSEEN, len(attribute.values))
    cuts = edges(attribute, conditions)
    beside = [math.nextafter(cut, side) for side in (-math.inf, math.inf) for cut in cuts]
    return np.concatenate([[np.nan, 0], cuts, beside])


def _bits(holds: Mask) -> int:
    """The last probe also stands for every higher bit, so that allowing all of them is `_ANY`."""
    bits = int.from_bytes(np.packbits(holds, bitorder="little").tobytes(), "little")
    return bits | (_ANY << len(holds) if holds[-1] else 0)
