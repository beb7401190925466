"""Conditional prices in a fold, which may lack the rows and the categories that they name."""

import attrs
import numpy as np

from evaluators.costs.costs import Costs
from evaluators.costs.rows import price_rows, resolved
from rulelearn.data import MISSING, UNSEEN, Attribute, Cases, Schema


@attrs.frozen
class FoldCosts(Costs):
    """Costs for part of a table. `whole` has the attributes that prices need, as in all of it."""

    whole: tuple[Attribute, ...] = attrs.field(default=(), kw_only=True, repr=False)

    def widened(self, cases: Cases) -> Cases:
        """The cases with every category of the whole table, so that all folds bill alike."""
        attributes, columns = list(cases.schema), list(cases.columns)
        whole = {attribute.name: attribute for attribute in self.whole}
        for place, own in enumerate(cases.schema):
            wide = whole.get(own.name, own)
            if wide != own and wide.kind == own.kind and set(own.values) <= set(wide.values):
                codes = [*map(wide.codes.__getitem__, own.values), UNSEEN, MISSING]
                table = np.array(codes, dtype=np.min_scalar_type(-len(wide.values) - 2))
                attributes[place], columns[place] = wide, table[columns[place]]
        schema = attrs.evolve(cases.schema, attributes=attributes)
        return attrs.evolve(cases, schema=schema, columns=tuple(columns))


def for_folds(costs: Costs, schema: Schema | None) -> Costs:
    """Costs that a fit on part of a table accepts, once the table with this `schema` has."""
    if schema is None or not any(price.when for price in costs.tests):
        return costs
    rows = (row for own in price_rows(costs.tests, schema).values() for row in own)
    names = {test.attribute for row in rows for test in row.conditions}
    whole = tuple(attribute for attribute in schema if attribute.name in names)
    tests = resolved(costs.tests, schema)
    return FoldCosts(costs.errors, tests=tests, delays=costs.delays, whole=whole)
