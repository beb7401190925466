"""The conditions that rules may be built from."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

import attrs
import numpy as np

from rulelearn.base import Array, Codes, Floats, InputError, Mask, checks
from rulelearn.data import Attribute, Cases, Schema
from rulelearn.data.bins import Cuts, cut_between, distinct, in_units, quantile_cuts
from rulelearn.data.hierarchies import Taxonomy, taxonomies
from rulelearn.rules import Condition

MOST_VALUES = 256  # of one attribute; the rarer ones get no condition
FEW_VALUES = 8  # a column of so few whole numbers may hold codes, so it gets `=` as well
_SAMPLE = 100_000  # rows that are enough to place cuts by


def _names(names: Iterable[str] | None) -> tuple[str, ...] | None:
    return None if names is None else (names,) if isinstance(names, str) else tuple(names)


@attrs.frozen(kw_only=True)
class Vocabulary:
    """Which conditions a search may use.

    Parameters
    ----------
    attributes
        The names of the attributes to use. It defaults to all.
    negation
        Whether to allow `!=`.
    missing
        Whether to allow `is missing`.
    cuts
        The most thresholds for each numeric or date attribute. For a costly class of under 1% of
        the rows, a loop adds a few near each end.
    hierarchies
        For each attribute, groups of its values: a networkx DiGraph with edges from a group to its
        members, or a `{group: members}` dict.

    Examples
    --------
    >>> import pandas as pd
    >>> from rulelearn import Bias, Vocabulary, learn_rules
    >>> X = pd.DataFrame({"city": ["Lyon", "Nice", "Bonn"] * 10})
    >>> places = Vocabulary(hierarchies={"city": {"France": ["Lyon", "Nice"]}})
    >>> print(*learn_rules(X, ["a", "a", "b"] * 10, Bias(vocabulary=places), classes=["a"]))
    IF city in France {Lyon, Nice} THEN a
    """

    attributes: tuple[str, ...] | None = attrs.field(default=None, converter=_names)
    negation: bool = attrs.field(default=False, validator=checks.flag)
    missing: bool = attrs.field(default=False, validator=checks.flag)
    cuts: int = attrs.field(default=24, validator=checks.whole(1))
    hierarchies: tuple[Taxonomy, ...] = attrs.field(default=(), converter=taxonomies)

    def check(self, schema: Schema) -> None:
        """Refuse an unknown attribute, or a hierarchy of numbers or dates.

        Parameters
        ----------
        schema
            The table's attributes.
        """
        for name in self.attributes or ():
            schema.index(name)
        for taxonomy in self.hierarchies:
            if schema[taxonomy.attribute].kind in ("numeric", "date"):
                raise InputError(f"{taxonomy.attribute!r} is not categorical, so has no hierarchy")

    def allows(self, name: str) -> bool:
        """Whether an attribute may be used.

        Parameters
        ----------
        name
            The attribute's name.
        """
        return self.attributes is None or name in self.attributes

    def groups(self, attribute: Attribute) -> Iterator[Condition]:
        """A condition for each group in an attribute's hierarchy.

        Parameters
        ----------
        attribute
            The schema's entry for the attribute.
        """
        for taxonomy in self.hierarchies:
            if taxonomy.attribute == attribute.name:
                for node, members in taxonomy.groups(attribute.values).items():
                    yield Condition(attribute.name, "in", members, node)

    def terms(
        self, cases: Cases, rows: Codes, weights: Floats | None = None, tail: float = 1.0
    ) -> "Terms":
        """The conditions that it allows on a table, numbered for the search.

        Parameters
        ----------
        cases
            The encoded cases.
        rows
            The positions of the rows that decide the values and thresholds.
        weights
            A weight for each of the cases.
        tail
            If this share of the rows is less than a bin, the two outer bins are halved down to it.
        """
        self.check(cases.schema)
        if len(rows) > _SAMPLE:  # a fixed choice, at random so that no period in the rows shows
            rows = rows[np.sort(np.random.default_rng(0).integers(len(rows), size=_SAMPLE))]
        weights = None if weights is None else weights[rows]
        conditions: list[Condition] = []
        for attribute, column in zip(cases.schema, cases.columns, strict=True):
            if self.allows(attribute.name):
                conditions += self._conditions(attribute, column[rows], weights, tail)
        return Terms(tuple(conditions), self.hierarchies)

    def _conditions(
        self, attribute: Attribute, column: Array, weights: Floats | None, tail: float
    ) -> Iterator[Condition]:
        test = partial(Condition, attribute.name)
        if attribute.ordered:
            cuts = quantile_cuts(attribute, column, weights, self.cuts)
            outer = tail_cuts(attribute, column, weights, 1 / (self.cuts + 1), tail)
            for cut in sorted({*cuts, *outer}):
                yield from (test(op, in_units(attribute, cut)) for op in (">", "<="))
            if may_be_codes(attribute, numbers := distinct(column)[0]):
                yield from (test("=", attribute.value_at(number)) for number in numbers[1:-1])
        else:
            values = [attribute.values[code] for code in common_codes(column, weights, MOST_VALUES)]
            operators = ("=", "!=") if self.negation and len(values) > 2 else ("=",)
            yield from (test(op, value) for op in operators for value in values)
        yield from self.groups(attribute)
        if self.missing and test("is missing").test(attribute, column).any():
            yield test("is missing")


def tail_cuts(
    attribute: Attribute, column: Array, weights: Floats | None, share: float, least: float
) -> Cuts:
    """Cuts that set apart half of `share` at each end, then a quarter, until under `least`."""
    if share <= least or len((counted := distinct(column, weights))[0]) < 2:
        return ()
    values, running = counted[0], np.cumsum(counted[1])
    tails = share / 2 ** np.arange(1, np.log2(share / least) + 1)
    marks = running[-1] * np.r_[tails, 1 - tails]
    gaps = np.unique(np.searchsorted(running, marks).clip(max=len(values) - 2)).tolist()
    return tuple(cut_between(attribute, values[gap], values[gap + 1]) for gap in gaps)


def may_be_codes(attribute: Attribute, values: Floats) -> bool:
    return attribute.kind != "date" and len(values) <= FEW_VALUES and not (values % 1).any()


def common_codes(column: Codes, weights: Floats | None, most: int) -> Codes:
    """The codes that occur, in rising order; only the `most` commonest if there are more."""
    known = column >= 0
    mass = np.bincount(column[known], None if weights is None else weights[known])
    commonest = np.argsort(-mass, kind="stable")[:most]
    return np.sort(commonest[mass[commonest] > 0])


@attrs.frozen(eq=False)
class Terms:
    """A vocabulary's conditions on one training set, numbered, with how they may be combined."""

    conditions: tuple[Condition, ...]
    hierarchies: tuple[Taxonomy, ...] = ()

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """For each hierarchy node, the terms one step below it."""
        children: dict[int, list[int]] = {}
        for taxonomy in self.hierarchies:
            name = taxonomy.attribute
            own = [(n, c) for n, c in enumerate(self.conditions) if c.attribute == name]
            values = {c.members[0]: n for n, c in own if c.op == "="}
            groups = {str(c.group): n for n, c in own if c.op == "in"}
            for parent, child in taxonomy.edges:
                below = groups.get(child, values.get(child))
                if parent in groups and below is not None:
                    children.setdefault(groups[parent], []).append(below)
            for node in groups.keys() & values.keys():
                children.setdefault(groups[node], []).append(values[node])
        return children

    @cached_property
    def ancestors(self) -> dict[int, set[int]]:
        if not self.children:
            return {}
        import networkx as nx

        graph = nx.DiGraph(self.children)
        return {term: nx.ancestors(graph, term) for term in graph}

    @cached_property
    def _slots(self) -> tuple[Codes, Codes, Codes]:
        """Each term's attribute, its operator, and the one operator that it may be joined with."""
        names = {name: n for n, name in enumerate({c.attribute: 0 for c in self.conditions})}
        ops = np.array([{">": 1, "<=": 2, "!=": 3}.get(c.op, 0) for c in self.conditions], int)
        attributes = np.array([names[c.attribute] for c in self.conditions], int)
        return attributes, ops, np.array([-1, 2, 1, 3])[ops]

    def steps(self, rules: Sequence[tuple[int, ...]]) -> Mask:
        """Rules by terms: true where the term can be added to the rule.

        Hierarchies are entered at the top. Conditions on one attribute join only as the two ends
        of an interval, or as several `!=`.
        """
        attributes, ops, partners = self._slots
        allowed = np.ones((len(rules), len(self.conditions)), dtype=bool)
        allowed[:, [term for term, above in self.ancestors.items() if above]] = False
        for column in padded(rules).T:
            rows = np.flatnonzero(column >= 0)
            held = column[rows, None]
            allowed[rows] &= (attributes[held] != attributes) | (partners[held] == ops)
            allowed[rows, column[rows]] = False
        return allowed


def padded(rules: Sequence[tuple[int, ...]]) -> Codes:
    """Rules of term numbers as one array, the shorter ones filled out with -1."""
    width = max(map(len, rules), default=0)
    rows = [rule + (-1,) * (width - len(rule)) for rule in rules]
    return np.array(rows, dtype=np.int64).reshape(len(rules), width)
