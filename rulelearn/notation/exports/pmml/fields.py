"""The fields of a document. Columns, working values and outputs share one set of names."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from rulelearn.base import printable
from rulelearn.data import Attribute, Schema
from rulelearn.data.columns import column_reading
from rulelearn.data.schema import BOOLEANS
from rulelearn.io import Reading
from rulelearn.notation.exports.pmml import dates
from rulelearn.notation.exports.pmml.elements import apply, check, element, field, fits_xml, ref
from rulelearn.notation.exports.spellings import spellings


class Fields:
    """The columns that a model reads, and the fields that are derived from them so far."""

    def __init__(self, schema: Schema, used: Sequence[str]) -> None:
        self.columns = {
            name: Attribute(name, "numeric") if name in schema.ignored else schema[name]
            for name in used
        }
        self.derived: dict[str, Element] = {}
        self._names: dict[tuple[str, str], str] = {}
        self._values = {name: self._read(attribute) for name, attribute in self.columns.items()}

    def name(self, wanted: str, role: str = "working") -> str:
        """The name of a field that is no column. If that is taken, its role is added."""
        if (wanted, role) not in self._names:
            name = wanted
            while name in self.columns or name in self._names.values():
                name += f" ({role})"
            self._names[wanted, role] = name
        return self._names[wanted, role]

    def alias(self, working: str, name: str) -> None:
        """Let a field stand for a working value."""
        self._names[working, "working"] = name

    def derive(self, wanted: str, kind: str, formula: Element, role: str = "working") -> str:
        name = self.name(wanted, role)
        self.derived.setdefault(name, field("DerivedField", name, kind, formula))
        return name

    def value(self, column: str) -> str:
        """The field that a column's conditions test."""
        return self._values[column]

    def is_text(self, name: str) -> bool:
        if name in self.columns:
            return self.columns[name].kind != "numeric"
        return self.derived[name].get("dataType") == "string"

    def declared(self, reading: Reading | None) -> list[Element]:
        """No values are listed as valid, so that an engine takes new ones too."""
        fields = []
        for name, attribute in self.columns.items():
            markers = ["", "NaN"]
            if reading and reading.current:
                markers += column_reading(attribute, reading).markers
            gaps = [t for t in dict.fromkeys(markers) if t not in attribute.codes and fits_xml(t)]
            values = [element("Value", value=text, property="missing") for text in gaps]
            kind = "double" if attribute.kind == "numeric" else "string"
            fields.append(field("DataField", name, kind, *values))
        return fields

    def equals(self, column: str, value: str) -> str:
        """A field that is 1 where a column has a value that XML cannot hold, and 0 on another."""
        spelled = "".join(rf"\x{{{ord(character):x}}}" for character in value)
        same = apply("if", apply("matches", ref(column), rf"\A{spelled}\z"), 1, 0)
        known = apply("if", apply("isNotMissing", ref(column)), same)
        return self.derive(f"_{column} is {printable(value)}", "double", known, spelled)

    def _read(self, attribute: Attribute) -> str:
        def derive(wanted: str, kind: str, formula: Element) -> str:
            return self.derive(f"_{wanted}", kind, formula, f"of {attribute.name}")

        name = attribute.name
        if attribute.kind == "date":
            return dates.seconds(name, derive)
        if attribute.kind != "boolean":
            return name
        text = apply("lowercase", apply("trimBlanks", ref(name)))
        truth: Element | str = "other"
        for value in BOOLEANS:
            truth = apply("if", check("isIn", text, *spellings(value, attribute)), value, truth)
        return derive(name, "string", apply("if", apply("isNotMissing", ref(name)), truth))
