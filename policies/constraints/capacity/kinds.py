"""The changes that each kind of model allows. Locked rules and lines never change."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import cheapest
from policies.constraints.capacity.changes import ORDERED, Changes, Scanner
from policies.loop.revisions.gaps import least_risk_gaps
from policies.points.gaps import rarely_missing, toward_the_costlier
from policies.points.start import losses_of
from policies.testcost.adaptive.model.mixture import Mixture
from policies.testcost.bayes.naive import NaiveBayes
from policies.testcost.trees.tree import Node, Tree
from rulelearn import Condition, Line, Rule, RuleSet, Scorecard
from rulelearn.base import Array, Codes, Floats, Label
from rulelearn.data.bins import in_units
from rulelearn.scorecards import MOST_CONDITIONS, MOST_POINTS, Cutoffs
from rulelearn.scorecards.calibration import calibrated
from rulelearn.scorecards.totals import merged

_OPPOSITE = {"<=": ">", ">": "<=", "=": "!="}
_BUSIEST, _CUTOFF_STEP = 16, 3
_PRICE_STEPS = 2.0 ** -np.arange(16)  # times the most at stake in one decision


@attrs.frozen
class Shape:
    """A policy's own limits on the rules in a list and the conditions in a rule or path, and
    whether it was told the default.
    """

    rules: float
    conditions: float
    fixed_default: bool


def changes_of(model: Any, scan: Scanner, shape: Shape) -> Iterator[Changes]:
    """None, for a model of a researcher's own kind."""
    if isinstance(model, RuleSet):
        yield from _of_rules(model, scan, shape)
    elif isinstance(model, Scorecard):
        yield from _of_card(model, scan, shape)
    elif isinstance(model, Tree):
        yield from _of_tree(model, scan, shape)
    elif isinstance(model, NaiveBayes | Mixture):
        yield from _of_bayes(model, scan)


def with_safe_gaps(model: Any, problem: Problem, allowed: Callable[[Any], bool]) -> Any:
    """As the learners of lists and cards decide them. In a tree, a gap stops at a new question."""
    if isinstance(model, RuleSet):
        return least_risk_gaps(model, problem, allowed)
    if isinstance(model, Scorecard):
        lines = toward_the_costlier(model, problem, rarely_missing(model, problem, priced=True))
        if lines and allowed(safer := model.with_lines(lines)):
            return safer
    return model


def recounted(model: Any, problem: Problem) -> Any:
    """A changed scorecard or tree, with the counts and risks of what it has become."""
    if isinstance(model, Scorecard):
        if model.cutoffs and model.calibrated:
            counts = np.eye(len(problem.classes))[problem.labels] * problem.mass[:, None]
            model = calibrated(model, model.totals(problem.cases), counts, problem.case_weights)
        return model.counted(problem.cases, problem.labels, problem.weights, problem.case_weights)
    return model.recounted(problem) if isinstance(model, Tree) else model


def _replaced(items: Sequence[Any], place: int, *new: Any) -> list[Any]:
    return [*items[:place], *new, *items[place + 1 :]]


def _of_parts(
    parts: Sequence[Any], rebuilt: Callable[[list[Any]], Any], scan: Scanner, longest: float
) -> Iterator[Changes]:
    """Drop a rule or a line, or drop, revise or add one of its conditions."""

    def having(place: int, at: int, *tests: Condition) -> Any:
        conditions = _replaced(parts[place].conditions, at, *tests)
        return rebuilt(_replaced(parts, place, attrs.evolve(parts[place], conditions=conditions)))

    free = [place for place, part in enumerate(parts) if not part.locked]
    models = [rebuilt(_replaced(parts, place)) for place in free]
    fallbacks = list(map(scan.decided, models))
    busiest = _busiest(np.array([scan.rows.weights @ (no != scan.now) for no in fallbacks]))
    for number, (place, without, no) in enumerate(zip(free, models, fallbacks, strict=True)):
        part, size = parts[place], len(parts[place].conditions)
        yield scan.whole(without, -size, no)
        if number not in busiest:
            continue
        for at, test in enumerate(part.conditions):
            yes = scan.decided(wider := having(place, at))
            if size > 1:
                yield scan.whole(wider, -1, yes)
            yield from scan.revised(test, yes, no, partial(having, place, at))
        if size < longest:
            yield from scan.added(scan.now, no, partial(having, place, size))


def _of_rules(rules: RuleSet, scan: Scanner, shape: Shape) -> Iterator[Changes]:
    """Another action for a rule or the default, or for some of its cases by a rule before it."""
    listed = [*rules.rules, Rule([], rules.default, certainty=0.0)]

    def before(place: int, action: Label, *tests: Condition) -> RuleSet:
        new = Rule([*listed[place].conditions, *tests], action, listed[place].certainty)
        return rules.with_rules([*listed[:place], new, *listed[place:-1]])

    yield from _of_parts(rules.rules, rules.with_rules, scan, shape.conditions)
    busiest = _busiest(np.bincount(rules.decide(scan.cases), scan.rows.weights, len(listed)))
    for (place, rule), action in product(enumerate(listed), rules.actions):
        last, size = place == len(rules.rules), len(rule.conditions)
        if rule.locked or action in (rule.action, rules.default):
            continue
        if not last:
            other = attrs.evolve(rule, action=action)
            yield scan.whole(rules.with_rules(_replaced(rules.rules, place, other)))
        elif not shape.fixed_default:
            yield scan.whole(rules.with_default(action))
        if place in busiest and len(rules.rules) < shape.rules and size < shape.conditions:
            build = partial(before, place, action)
            yield from scan.added(scan.decided(build()), scan.now, build, 1 + size)


def _of_card(card: Scorecard, scan: Scanner, shape: Shape) -> Iterator[Changes]:
    """Without cut-offs, the price in its losses moves. Its lines then stay, if it has a table of
    risks that they would outdate.
    """
    totals, longest = card.totals(scan.cases), min(shape.conditions, MOST_CONDITIONS)
    if card.cutoffs or card.by_class:
        yield from _of_parts(card.lines, card.with_lines, scan, longest)
    if card.cutoffs:
        for other in _other_cutoffs(card.cutoffs, card.actions):
            if _in_order(moved := attrs.evolve(card, cutoffs=other), other, scan.rows.problem):
                yield scan.whole(moved, actions=moved.decide(totals))
        yield from () if card.by_class else _of_points(card, totals, scan)
    elif card.calibrated:
        losses = card.losses or losses_of(scan.rows.problem)
        amounts = losses.amounts(scan.cases) if losses.columns else None
        for fixed in _repriced(losses.fixed, scan):
            priced = attrs.evolve(card, losses=attrs.evolve(losses, fixed=fixed))
            yield scan.whole(priced, actions=priced.decide(totals, amounts))


def _of_points(card: Scorecard, totals: Codes, scan: Scanner) -> Iterator[Changes]:
    """A point more or less, for a line or for a new condition."""
    for step in (-1, 1):
        yield from scan.added(card.decide(totals + step), scan.now, partial(_with_line, card, step))
        for place, line in enumerate(card.lines):
            if not line.locked and 0 < abs(points := line.points[0] + step) <= MOST_POINTS:
                other = attrs.evolve(line, points=points)
                yield scan.whole(card.with_lines(_replaced(card.lines, place, other)))


def _of_bayes(model: NaiveBayes | Mixture, scan: Scanner) -> Iterator[Changes]:
    proba = model.proba(scan.cases)
    for matrix in _repriced(model.matrix, scan):
        yield scan.whole(attrs.evolve(model, matrix=matrix), actions=cheapest(proba @ matrix))


def _repriced(costs: Any, scan: Scanner) -> Iterator[Floats]:
    """Costs, classes by actions, with one limited action dearer or cheaper by a round amount."""
    rows, tidy = scan.rows, np.vectorize(lambda cost: float(f"{cost:.10g}"))
    for step in rows.span * np.append(_PRICE_STEPS, -_PRICE_STEPS):
        for prices in float(f"{step:.1g}") * np.eye(len(rows.limited)):
            yield tidy(costs + rows.added(prices))


def _with_line(card: Scorecard, points: int, test: Condition) -> Scorecard:
    return card.with_lines([*card.lines, Line([test], points)])


def _other_cutoffs(cutoffs: Cutoffs, actions: Sequence[Label]) -> Iterator[Cutoffs]:
    """With another action for a whole range, or for up to three totals on one side of a start."""
    starts, own = cutoffs.starts or (0,), np.array(cutoffs.actions, dtype=object)
    totals = np.arange(starts[0] - _CUTOFF_STEP - 1, starts[-1] + _CUTOFF_STEP + 1)
    places = cutoffs.places(totals)
    spans = [places == place for place in range(len(own))]
    for start, step in product(cutoffs.starts, range(1, _CUTOFF_STEP + 1)):
        spans += [(low <= totals) & (totals < low + step) for low in (start - step, start)]
    found = (np.where(span, np.array(a, object), own[places]) for span in spans for a in actions)
    return iter(dict.fromkeys(Cutoffs(*merged(totals, one)) for one in found))


def _in_order(card: Scorecard, cutoffs: Cutoffs, problem: Problem) -> bool:
    """Whether each higher range's action suits the class that more points lead to better."""
    if not cutoffs.starts:
        return True
    costs = problem.matrix[:, list(map(card.actions.index, cutoffs.actions))]
    leaning = costs.mean(axis=0) - costs[card.classes.index(card.toward)]  # type: ignore[arg-type]
    return bool((np.diff(leaning) > 0).all())


def _of_tree(tree: Tree, scan: Scanner, shape: Shape) -> Iterator[Changes]:
    """Another action for a node, a question at a leaf, or a threshold moved."""
    stops, own = tree.stops(scan.cases), np.array([node.action for node in tree.nodes])

    def acting(action: int, place: int) -> Tree:
        """Without the questions that then lead to one action, whatever their answers."""
        actions = np.array(_replaced(own.tolist(), place, action))
        below = tree.summed(np.eye(len(tree.actions))[actions])
        return tree.pruned(actions, np.count_nonzero(below, axis=1) > 1)

    def asking(action: int, place: int, test: Condition) -> Tree:
        node, other = tree.nodes[place], attrs.evolve(test, op=_OPPOSITE[test.op])
        new = (
            Node(place, [test], action, node.counts),
            Node(place, [other], node.action, node.counts),
        )
        return Tree([*tree.nodes, *new], tree.actions)

    cases = np.bincount(stops, scan.rows.weights, len(own))
    leaves = np.array([not children for children in tree.children])
    for action in range(len(tree.actions)):
        yield scan.grouped(stops, len(own), action, partial(acting, action))
        for place in _busiest(cases * leaves * np.less(tree.depths, shape.conditions)):
            actions = np.where(stops == place, action, scan.now)
            yield from scan.added(actions, scan.now, partial(asking, action, place))
    for place in _busiest(tree.summed(cases) * ~leaves):
        yield from _of_thresholds(tree, tree.children[place], scan)


def _busiest(cases: Array) -> list[int]:
    """The few parts whose conditions are worth scanning, so that a large model stays quick."""
    return sorted(n for n in np.argsort(-cases, kind="stable")[:_BUSIEST].tolist() if cases[n])


def _of_thresholds(tree: Tree, branches: Sequence[int], scan: Scanner) -> Iterator[Changes]:
    """Each threshold of a question moves in both its branches, as far as its neighbours."""
    cases = scan.cases
    tests = [test for n in branches for test in tree.nodes[n].conditions if test.op in ORDERED]
    if not tests or not all(test.op in _OPPOSITE for test in tests):
        return
    attribute, column = cases.schema[tests[0].attribute], cases.column(tests[0].attribute)

    def moved(old: Any, new: Condition) -> Tree:
        nodes = list(tree.nodes)
        for n in branches:
            own = nodes[n].conditions
            own = tuple(attrs.evolve(c, value=new.value) if c.value == old else c for c in own)
            nodes[n] = attrs.evolve(nodes[n], conditions=own)
        return Tree(nodes, tree.actions)

    known, cuts = column[np.isfinite(column)], sorted({test.threshold(attribute) for test in tests})
    edges = [known.min(initial=cuts[0]) - 1, *cuts, known.max(initial=cuts[-1])]
    for low, cut, high in zip(edges, cuts, edges[2:], strict=False):
        test = partial(Condition, attribute.name, "<=")
        build = partial(moved, in_units(attribute, cut))
        yes, no = (scan.decided(build(test(in_units(attribute, end)))) for end in (high, low))
        yield from scan.revised(test(in_units(attribute, cut)), yes, no, build)
