"""A PMML document: its header, its fields, its outputs and one model."""

from collections.abc import Iterable, Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from rulelearn.base import Label, printable, quoted, warn
from rulelearn.notation.exports import Exportable, notes
from rulelearn.notation.exports.formulas.chances import Chances, chances_of
from rulelearn.notation.exports.formulas.language import Step
from rulelearn.notation.exports.pmml.elements import element, field, kind_of
from rulelearn.notation.exports.pmml.fields import Fields
from rulelearn.notation.exports.pmml.language import PmmlLanguage

NAMESPACE = "http://www.dmg.org/PMML-4_4"
_GIVEN = {
    "numeric": "must hold numbers, or text that is a plain number such as -1234.5",
    "date": "must hold text such as 2024-01-31 or 2024-01-31T09:30:00, in UTC unless it has a zone",
}


class Document:
    """Gathers the fields that stand before a model and the outputs that follow it.

    `result` is an output that comes straight from the model. Formulas call it `_result`.
    """

    def __init__(
        self, model: Exportable, used: Sequence[str], proba: bool, result: str = ""
    ) -> None:
        self.model, self.fields = model, Fields(model.schema, used)
        self.write = PmmlLanguage(self.fields)
        if result:
            self.fields.alias(f"_{result}", self.fields.name(result, "output"))
        self.chances = chances_of(model, self.write) if proba else Chances()
        self._outputs: list[Element] = []
        self._renamed: list[str] = []

    def work(self, steps: Iterable[Step]) -> None:
        """Each value stands before the model, unless it needs the model's result."""
        for step in steps:
            for name, formula in step.items():
                outputs = {output.attrib["name"] for output in self._outputs}
                if outputs.isdisjoint(part.get("field") for part in formula.iter()):
                    self.fields.derive(name, "double", formula)
                else:
                    self.keep(name, formula)

    def keep(self, name: str, source: Element | str, kind: str = "double") -> None:
        """A working value that follows the model. `source` is as for `show`."""
        self._output(self.fields.name(name), kind, source, isFinalResult=False)

    def show(self, name: str, source: Element | str, kind: str = "double") -> None:
        """An output, from a formula or from a feature of the model's result."""
        if (own := self.fields.name(name, "output")) != name:
            self._renamed.append(f"{quoted(name)} is a column, so that output is {quoted(own)}")
        self._output(own, kind, source)

    def _output(self, name: str, kind: str, source: Element | str, **attributes: Label) -> None:
        formula = [] if isinstance(source, str) else [source]
        feature = source if isinstance(source, str) else "transformedValue"
        made = field("OutputField", name, kind, *formula, feature=feature, **attributes)
        self._outputs.append(made)

    def classifier(self, root: Element, remarks: Iterable[str]) -> str:
        """The text, for a tree whose scores are actions."""
        actions = self.model.actions
        name = self.fields.name(printable(self.model.target or "class"), "target")
        values = [element("Value", value=action) for action in actions]
        target = field("DataField", name, kind_of(actions), *values, optype="categorical")
        model = element(
            "TreeModel",
            root,
            functionName="classification",
            missingValueStrategy="none",
            noTrueChildStrategy="returnLastPrediction",
        )
        return self._written(model, target, remarks)

    def scorecard(self, characteristics: Sequence[Element], remarks: Iterable[str]) -> str:
        """The text, for points to add up."""
        lines = element("Characteristics", *characteristics)
        model = element("Scorecard", lines, functionName="regression", useReasonCodes=False)
        target = field("DataField", self.fields.name("points", "target"), "double")
        return self._written(model, target, remarks)

    def _written(self, model: Element, target: Element, remarks: Iterable[str]) -> str:
        for name, formula in self.chances.columns.items():
            self.show(name, formula)
        for renaming in self._renamed:
            warn(f"PMML cannot give an output a column's name: {renaming}")
        inputs = [element("MiningField", name=name) for name in self.fields.columns]
        predicted = element("MiningField", name=target.attrib["name"], usageType="target")
        derived = element("LocalTransformations", *self.fields.derived.values())
        model[:0] = [
            element("MiningSchema", *inputs, predicted),
            element("Output", *self._outputs),
            *[derived] * bool(len(derived)),
        ]
        lines = [*remarks, *self.chances.notes, *(f"{r}." for r in self._renamed), *self._given()]
        comment = "".join(f"\n      {printable(line)}".rstrip(" ") for line in lines)
        header = element(
            "Header",
            element("Application", name="rulelearn"),
            element("Annotation", text=f"{comment}\n    "),
        )
        declared = [*self.fields.declared(self.model.reading), target]
        dictionary = element("DataDictionary", *declared, numberOfFields=len(declared))
        root = element("PMML", header, dictionary, model, xmlns=NAMESPACE, version="4.4")
        ElementTree.indent(root)
        body = ElementTree.tostring(root, encoding="unicode")
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'

    def _given(self) -> Iterable[str]:
        columns = self.fields.columns
        yield from ("", "A missing value, empty text and NaN are gaps.")
        if names := [one.name for one in columns.values() if one.kind == "categorical"]:
            yield from notes.about(names, "must be spelled as above, in case and spacing too")
        for kind, remark in _GIVEN.items():
            if names := notes.of_kind(kind, columns.values()):
                yield from notes.about(names, remark)
        yield from notes.scales(columns.values(), "seconds, as numbers")
        yield from notes.cleaning(list(columns), self.model.reading, "model")
