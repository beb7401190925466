"""PMML's elements, in the few forms that both JPMML and pypmml read alike.

A user's text stands in attributes, and our own has no square brackets: pypmml loses part of an
element's text if that has such a bracket or an escaped character.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from xml.etree.ElementTree import Element

from rulelearn.base import InputError, Label, as_text

_FAR = 10**9  # beyond any total or rule's number
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def fits_xml(text: str) -> bool:
    return not _NOT_XML.search(text)


def element(
    tag: str, *children: Element, text: Label | None = None, **attributes: Label
) -> Element:
    for value in attributes.values():
        if isinstance(value, str) and not fits_xml(value):
            raise InputError(
                f"{value!r} has a character that PMML cannot hold; rename it and fit again"
            )
    made = Element(tag, {name: as_text(value) for name, value in attributes.items()})
    made.extend(children)
    made.text = None if text is None else as_text(text)
    return made


def field(tag: str, name: str, kind: str, *children: Element, **attributes: Label) -> Element:
    """A field's declaration. `kind` is its data type."""
    optype = attributes.pop(
        "optype", "continuous" if kind in ("double", "integer") else "categorical"
    )
    return element(tag, *children, name=name, optype=optype, dataType=kind, **attributes)


def ref(name: str) -> Element:
    return element("FieldRef", field=name)


def constant(value: Label) -> Element:
    """A number, which is always a double, or a text of our own."""
    kind = "string" if isinstance(value, str) else "double"
    return element("Constant", text=value, dataType=kind)


def apply(function: str, *arguments: Element | Label, **attributes: Label) -> Element:
    parts = (one if isinstance(one, Element) else constant(one) for one in arguments)
    return element("Apply", *parts, function=function, **attributes)


def check(function: str, *arguments: Element | Label) -> Element:
    """A comparison that a gap fails."""
    return apply(function, *arguments, mapMissingTo=False)


def by_range(
    name: str, starts: Sequence[int], values: Sequence[Label | None], kind: str
) -> Element:
    """A value for each range of a field, from the lowest. None stands for a missing text.

    pypmml's Discretize always gives text, so only text and doubles can come from one.
    """
    if kind == "string":
        return _discretize(name, starts, values, kind)
    if not starts:
        return element("Constant", text=values[0], dataType=kind)
    if kind == "double":
        return apply("+", _discretize(name, starts, values, kind), 0)
    half = len(starts) // 2
    lower = by_range(name, starts[:half], values[: half + 1], kind)
    upper = by_range(name, starts[half + 1 :], values[half + 1 :], kind)
    return apply("if", apply("lessThan", ref(name), starts[half]), lower, upper)


def _discretize(
    name: str, starts: Sequence[int], values: Sequence[Label | None], kind: str
) -> Element:
    bins = []
    for (low, high), value in zip(pairwise([-_FAR, *starts, _FAR]), values, strict=True):
        if value is not None:
            interval = element("Interval", closure="closedOpen", leftMargin=low, rightMargin=high)
            bins.append(element("DiscretizeBin", interval, binValue=value))
    return element("Discretize", *bins, field=name, dataType=kind)


def kind_of(labels: Sequence[Label]) -> str:
    """The labels' own data type if they share one, and else text."""
    if all(isinstance(label, bool) for label in labels):
        return "boolean"
    if any(isinstance(label, str | bool) for label in labels):
        return "string"
    if not all(isinstance(label, int) for label in labels):
        return "double"
    return "integer" if all(abs(int(label)) < 2**31 for label in labels) else "string"
