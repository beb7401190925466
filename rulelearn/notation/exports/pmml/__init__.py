"""A model as a PMML 4.4 document that predicts as it does."""

from rulelearn.notation.exports import Exportable
from rulelearn.notation.exports.pmml.cards import card_to_pmml
from rulelearn.notation.exports.pmml.rules import rules_to_pmml, tree_to_pmml


def export(model: Exportable, *, proba: bool = False) -> str:
    if model.card:
        return card_to_pmml(model, model.card, proba)
    return tree_to_pmml(model, proba) if model.chart else rules_to_pmml(model, proba)
