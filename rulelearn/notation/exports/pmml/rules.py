"""Rules and trees as a PMML TreeModel.

Rules are the children of a root, of which the first that fits decides. A RuleSetModel would do the
same, but pypmml does not tell which of its rules decided.
"""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from rulelearn.base import Label, printable
from rulelearn.notation.charts.printer import chart_lines
from rulelearn.notation.exports import Exportable
from rulelearn.notation.exports.formulas.trees import Tree, paths
from rulelearn.notation.exports.notes import rules_in_words
from rulelearn.notation.exports.pmml.document import Document
from rulelearn.notation.exports.pmml.elements import apply, by_range, element, fits_xml, kind_of
from rulelearn.notation.exports.pmml.predicates import compare, holding, joined
from rulelearn.notation.printer import gaps_in_words, refuse_function
from rulelearn.rules import RuleSet
from rulelearn.rules.partition import tested


def rules_to_pmml(model: Exportable, proba: bool) -> str:
    rules = model.rules()
    refuse_function(rules, "PMML")
    document = Document(model, tested(rules.rules), proba, "rule")
    predicates = [holding(rule.conditions, document.fields) for rule in rules.rules]
    if rules.evidence == "vote" and rules.rules:
        winner = _election(rules, document)
        wins = [compare(winner, "=", rules.caution.index(rule.action) + 1) for rule in rules.rules]
        predicates = [joined("and", pair) for pair in zip(predicates, wins, strict=True)]
    root = node(len(rules.verdicts), rules.default, element("True"))
    for number, (rule, predicate) in enumerate(zip(rules.rules, predicates, strict=True), 1):
        root.append(node(number, rule.action, predicate))
    document.show("prediction", "predictedValue", kind_of(rules.actions))
    document.show("rule", "entityId", "integer")
    if any(rules.names):
        names = [name if fits_xml(name or "") else printable(str(name)) for name in rules.names]
        decider = document.fields.name("_rule")
        document.show("rule_name", _numbered(decider, names, "string"), "string")
    document.work(document.chances.steps)
    return document.classifier(root, [*rules_in_words(rules, "fields"), gaps_in_words(rules)])


def tree_to_pmml(model: Exportable, proba: bool) -> str:
    assert model.chart
    tree: Tree = model.model
    document, rules = Document(model, tested(tree.nodes), proba), model.rules()
    own = {rule.conditions: number for number, rule in enumerate(rules.rules, 1)}
    nodes: list[Element] = []
    numbers: list[int] = []
    for number, (one, path) in enumerate(zip(tree.nodes, paths(tree), strict=True), 1):
        predicate = holding(one.conditions, document.fields)
        nodes.append(node(number, model.actions[one.action], predicate))
        numbers.append(own.get(path, numbers[one.parent]) if path else len(rules.verdicts))
        if path:
            nodes[one.parent].append(nodes[-1])
    document.show("prediction", "predictedValue", kind_of(model.actions))
    document.keep("_node", "entityId", "integer")
    document.show("rule", _numbered(document.fields.name("_node"), numbers, "integer"), "integer")
    document.work(document.chances.steps)
    return document.classifier(nodes[0], chart_lines(model.chart))


def node(number: int, action: Label, predicate: Element) -> Element:
    return element("Node", predicate, id=number, score=action)


def _numbered(name: str, values: Sequence[Label | None], kind: str) -> Element:
    """One of the values, by a field that counts from 1."""
    return by_range(name, range(2, len(values) + 1), values, kind)


def _election(rules: RuleSet, document: Document) -> str:
    """The field that has the winning action's place in `caution`, from 1."""
    write = document.write
    ballots: dict[int, list[Element]] = {}
    for rule in rules.rules:
        ballot = apply("if", write.holds(rule.conditions), rule.votes, 0)
        ballots.setdefault(rules.caution.index(rule.action) + 1, []).append(ballot)
    places = sorted(ballots)
    votes = {f"_votes_{n}": write.call("+", *ballots[n]) for n in places}
    most = {"_most": write.call("max", *map(write.named, votes))}
    leads = [write.call("=", write.named(name), write.named("_most")) for name in votes]
    results = list(map(write.whole, places))
    winner = write.first(zip(leads, results[:-1], strict=False), results[-1])
    document.work([votes, most, {"_winner": winner}])
    return document.fields.name("_winner")
