"""Part of a table in codes of its own, and a model of that part in the codes of the whole."""

from itertools import compress

import attrs
import numpy as np

from evaluators import Model, Problem
from policies.constraints.cap.cards import reordered
from policies.constraints.cap.trees import reordered_tree
from policies.testcost.trees.tree import Tree
from rulelearn import Cases, RuleSet, Scorecard
from rulelearn.data import MISSING, UNSEEN


def recoded(rows: Problem) -> Problem:
    """Some rows of a table, in codes of their own.

    The table's categories and its order of classes come from all its rows, and both sway a
    learner. Here they come from these rows alone; equally frequent classes go as they first appear.
    """
    classes, costs = len(rows.classes), rows.costs
    firsts = np.full(classes, len(rows))
    np.minimum.at(firsts, rows.labels, np.arange(len(rows)))
    order = np.lexsort((firsts, -rows.totals))
    actions = np.append(order, np.arange(classes, len(rows.actions)))
    costs = attrs.evolve(
        costs,
        classes=tuple(costs.classes[code] for code in order),
        actions=tuple(costs.actions[code] for code in actions),
        fixed=costs.fixed[order[:, None], actions],
        rates=costs.rates[:, order[:, None], actions],
    )
    labels = np.argsort(order).astype(rows.labels.dtype)[rows.labels]
    return attrs.evolve(rows, cases=_own_categories(rows.cases), labels=labels, costs=costs)


def _own_categories(cases: Cases) -> Cases:
    attributes, columns = list(cases.schema), list(cases.columns)
    for place, (attribute, column) in enumerate(zip(cases.schema, cases.columns, strict=True)):
        if attribute.kind == "categorical":
            used = np.bincount(column[column >= 0], minlength=len(attribute.values)) > 0
            attributes[place] = attrs.evolve(attribute, values=compress(attribute.values, used))
            codes = np.append(np.cumsum(used) - 1, [UNSEEN, MISSING])
            columns[place] = codes.astype(column.dtype)[column]
    schema = attrs.evolve(cases.schema, attributes=attributes)
    return attrs.evolve(cases, schema=schema, columns=tuple(columns))


def fits_whole(model: Model, part: Problem, whole: Problem) -> bool:
    """Whether `in_codes_of` can take it. Only rules, cards and trees name the values they test."""
    same = (part.schema, part.actions) == (whole.schema, whole.actions)
    return same or isinstance(model, RuleSet | Scorecard | Tree)


def in_codes_of(whole: Problem, model: Model, part: Problem) -> Model:
    if isinstance(model, Scorecard):
        return reordered(model, whole)
    if isinstance(model, Tree):
        return reordered_tree(model, list(map(part.classes.index, whole.classes)), whole)
    if isinstance(model, RuleSet):
        return attrs.evolve(model, actions=whole.actions, counts=())
    return model
