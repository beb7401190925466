"""The cheapest tree of a graph, as a `Tree`."""

import attrs
import numpy as np

from evaluators.sampled import smoothing
from policies.auto.search.features import FIRST, GAP, OTHER
from policies.testcost.planning.detours import add_detours, within_budget
from policies.testcost.planning.graph import Graph
from policies.testcost.planning.outline import Step, outline
from policies.testcost.planning.rows import SummedRows
from policies.testcost.trees.tree import Node, Tree
from rulelearn import Condition
from rulelearn.base import Floats

_LONGEST_LIST = 4  # values; an answer with more may name the others in their place

Listed = tuple[int, tuple[Condition, ...], Step]  # after its parent's position, and its answer


def tree_of(graph: Graph, room: int, *, detours: bool = False, trust: float = 0.0) -> Tree:
    """Within `room` questions. With `detours`, a case may go on without a result.

    A node's chances are its real cases, and `trust` more as the imagined ones are spread. Under
    a prevalence, some more are spread as the prior.
    """
    # An order of several tests can cost less than a part of it, so the budget is checked again.
    outlines = (outline(graph, most) for most in range(min(room, graph.size), -1, -1))
    root = next(one for one in outlines if within_budget(one, graph.bills))
    if detours:
        add_detours(root, graph.bills)
    rows, problem = graph.rows, graph.rows.problem
    steps, nodes = _listed(root, rows), []
    extra = smoothing(problem, sum(bool(step.branches) for *_, step in steps)) - 1
    prior = (extra + (not trust)) * problem.totals / problem.totals.sum()
    for parent, answer, step in steps:
        chances = _chances(rows, step, trust, prior).tolist() if trust or extra else ()
        nodes.append(Node(parent, answer, step.action, problem.totals.tolist(), chances))
    return Tree(nodes, problem.actions).recounted(problem)


def _listed(root: Step, rows: SummedRows) -> list[Listed]:
    """The steps, depth first."""
    steps: list[Listed] = []
    pending: list[Listed] = [(-1, (), root)]
    while pending:
        steps.append(pending.pop())
        step = steps[-1][2]
        pending += [(len(steps) - 1, _answer(one, step, rows), one) for one in step.branches[::-1]]
    return steps


def _answer(branch: Step, question: Step, rows: SummedRows) -> tuple[Condition, ...]:
    feature, takes_gaps = rows.features.features[question.feature], branch is question.detour
    if branch.mask >> OTHER & 1:  # it has categories that the feature lacks, so it is "the rest"
        named = sum(other.mask for other in question.branches if other is not branch)
        codes = [code for at, code in enumerate(feature.codes, FIRST) if named >> at & 1]
        values = [feature.attribute.values[code] for code in codes]
        return (Condition(feature.attribute.name, "not in", values, or_missing=takes_gaps),)
    long = branch.mask.bit_count() > _LONGEST_LIST
    feature = attrs.evolve(feature, negatable=feature.negatable and long)
    return feature.conditions(_widened(branch, question, rows) | takes_gaps << GAP)


def _widened(branch: Step, question: Step, rows: SummedRows) -> int:
    """The outer intervals leave out the bounds that earlier questions have set."""
    every, mask = rows.every(question.feature), branch.mask
    if rows.features.layout[1][question.feature]:
        if branch is question.branches[0]:
            mask |= every & (mask - 1)
        if branch is question.branches[-1]:
            mask |= every & -mask
    return mask


def _chances(rows: SummedRows, step: Step, trust: float, prior: Floats) -> Floats:
    imagined = rows.by_class(rows.sums[step.rows].sum(axis=0))
    cases = (imagined / rows.problem.case_weights).sum()
    counts = rows.seen[step.rows].sum(axis=0) + trust * imagined / cases + prior
    return np.round(counts / counts.sum(), 6)
