"""A scorecard as a PMML Scorecard. That has one total, so a card with more is a TreeModel."""

from xml.etree.ElementTree import Element

from rulelearn.base import printable
from rulelearn.notation.cards.printer import card_gaps_in_words
from rulelearn.notation.exports import Exportable
from rulelearn.notation.exports.formulas import cards
from rulelearn.notation.exports.formulas.language import Step
from rulelearn.notation.exports.notes import card_in_words
from rulelearn.notation.exports.pmml.document import Document
from rulelearn.notation.exports.pmml.elements import by_range, element, kind_of
from rulelearn.notation.exports.pmml.predicates import compare, holding
from rulelearn.notation.exports.pmml.rules import node
from rulelearn.scorecards import Line, Scorecard


def card_to_pmml(model: Exportable, card: Scorecard, proba: bool) -> str:
    document = Document(model, cards.columns_read(card), proba, "" if card.by_class else "total")
    *steps, shown = cards.decision(card, document.write)
    choice, name, kind = shown.pop("prediction"), document.fields.name, kind_of(card.actions)
    remarks = [*card_in_words(card, "fields"), card_gaps_in_words(card)]
    if card.by_class:
        steps = [*cards.totals(card, document.write), *steps, {"_action": choice}]
        document.work(document.chances.after(steps))
        document.show("prediction", "predictedValue", kind)
        _show(shown, document)
        root = node(1, card.actions[0], element("True"))
        for code, label in enumerate(card.actions[1:], 1):
            root.append(node(code + 1, label, compare(name("_action"), "=", code)))
        return document.classifier(root, remarks)
    del shown["total"]
    document.show("total", "predictedValue", "integer")
    if cutoffs := card.cutoffs:
        action = by_range(name("_total"), cutoffs.starts, cutoffs.actions, kind)
    else:
        steps.append({"_action": choice})
        action = by_range(name("_action"), range(1, len(card.actions)), card.actions, kind)
    document.work(document.chances.after(steps))
    document.show("prediction", action, kind)
    _show(shown, document)
    lines = enumerate(card.lines or [Line([], 0)], 1)
    return document.scorecard([_characteristic(*pair, document) for pair in lines], remarks)


def _show(shown: Step, document: Document) -> None:
    for name, formula in shown.items():
        document.show(name, formula, "double" if name == "risk" else "integer")


def _characteristic(number: int, line: Line, document: Document) -> Element:
    predicate = holding(line.conditions, document.fields)
    scores = [element("Attribute", predicate, partialScore=line.points[0])]
    if line.conditions:
        scores.append(element("Attribute", element("True"), partialScore=0))
    return element("Characteristic", *scores, name=printable(line.name or f"line {number}"))
