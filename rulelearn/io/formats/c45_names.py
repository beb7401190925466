"""The .names file of C4.5 and C5.0: the classes, the attributes and the part that each plays."""

import re
from collections.abc import Iterator

import attrs

from rulelearn.base import InputError, suggest
from rulelearn.io.cells.numbers import plain_numbers
from rulelearn.io.formats.declared import WEIGHTS, Declaration
from rulelearn.io.options import option
from rulelearn.io.roles import Roles

_KINDS = {"continuous": "numeric", "time": "numeric", "date": "date", "timestamp": "date"}
_KINDS |= {"label": "categorical"}
_ORDERED = "[ordered]"
_SELECTION = re.compile(r"(?i)attributes (in|ex)cluded")


@attrs.define
class Names:
    """`types` has each attribute's type as written, and `formulas` the place and text of some."""

    attributes: list[Declaration] = attrs.Factory(list)
    types: list[str] = attrs.Factory(list)
    formulas: dict[int, tuple[str, str]] = attrs.Factory(dict)
    thresholds: tuple[float, ...] = ()  # which cut a continuous target into classes
    roles: Roles = attrs.Factory(Roles)


def content_lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, without comments (after | or a leading ;) and without empty ones."""
    for number, raw in enumerate(text.split("\n"), 1):
        line = re.split(r"(?<!\\)\|", raw, maxsplit=1)[0].strip()
        if line and not line.startswith(";"):
            yield number, line


def split(text: str) -> list[str]:
    parts = re.split(r"(?<!\\),", text) if "\\" in text else text.split(",")
    return list(map(_unescape if "\\" in text else str.strip, parts))


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text.strip())


def _entries(text: str) -> Iterator[tuple[int, str]]:
    """An entry ends at a full stop before a space, or at a line end that leaves nothing open."""
    start, held, lines = 0, "", list(content_lines(text))
    for (number, line), (_, after) in zip(lines, [*lines[1:], (0, ":")], strict=False):
        start, held = start if held else number, f"{held} {line}".strip()
        in_formula = ":=" in held and not held.endswith(".") and ":" not in after
        if not (held.endswith((",", ":")) or in_formula):
            entries = re.split(r"(?<!\\)\.(?:\s+(?=[^:,]+:)|$)", held)
            yield from ((start, entry) for entry in entries if entry)
            held = ""
    if held:
        yield start, held


def _halves(entry: str) -> tuple[str, str]:
    name, rest = [*re.split(r"(?<!\\):", entry, maxsplit=1), ""][:2]
    return " ".join(_unescape(name).split()), rest.strip()


def read_names(name: str, text: str) -> Names:
    entries, names = list(_entries(text)), Names()
    if len(entries) < 2:
        raise InputError(f"{name} should list the classes, and then `name: values.` on each line")
    excluded: list[str] = []
    for number, entry in entries[1:]:
        place, (label, declared) = f"{name}, line {number}", _halves(entry)
        if not declared:
            raise InputError(
                f"{place}: expected `name: values.`, but found {entry[:60]!r}; "
                f"if this is no C4.5 file, read the data with {option('format', 'csv')}"
            )
        if found := _SELECTION.fullmatch(label):
            listed = [_declared(place, one, names) for one in split(declared)]
            wanted = found[1].lower() == "in"
            excluded += [one.name for one in names.attributes if (one.name in listed) != wanted]
            continue
        if declared.startswith("="):
            names.formulas[len(names.attributes)], declared = (
                (place, declared[1:].strip()),
                "continuous",
            )
        names.attributes.append(_attribute(label, declared))
        names.types.append(declared.lower())
    target = _target(f"{name}, line {entries[0][0]}", entries[0][1], names)
    declarations = {a.name: word for a, word in zip(names.attributes, names.types, strict=True)}
    unused = [n for n, word in declarations.items() if word == "label" or n in excluded]
    weighted = declarations.get(WEIGHTS) == "continuous" and WEIGHTS not in (target, *excluded)
    names.roles = Roles(
        target,
        WEIGHTS if weighted else None,
        tuple(one for one in unused if one != target),
        "relative" if weighted else None,
    )
    return names


def _declared(place: str, text: str, names: Names) -> str:
    label, labels = " ".join(text.split()), [attribute.name for attribute in names.attributes]
    if label not in labels:
        raise InputError(f"{place}: there is no attribute {label!r}; {suggest(label, labels)}")
    return label


def _target(place: str, entry: str, names: Names) -> str:
    """The first entry names an attribute, perhaps with thresholds, or lists a last one's values."""
    label, rest = _halves(entry)
    is_named = any(attribute.name == label for attribute in names.attributes)
    if is_named and rest:
        cuts = plain_numbers(split(rest))
        if cuts is None or (cuts[1:] <= cuts[:-1]).any():
            raise InputError(f"{place}: the thresholds of {label!r} must be numbers that rise")
        names.thresholds = tuple(cuts.tolist())
    elif not is_named:
        classes = split(entry.removeprefix(_ORDERED))
        names.attributes.append(Declaration(label := "class", "categorical", tuple(classes)))
        names.types.append("")
    return label


def _attribute(name: str, declared: str) -> Declaration:
    word = declared.lower()
    if word == "ignore":
        return Declaration(name, None)
    if word in _KINDS or re.fullmatch(r"discrete\s*\d+", word):
        return Declaration(name, _KINDS.get(word, "categorical"))
    values = tuple(split(declared.removeprefix(_ORDERED)))
    return Declaration(name, "categorical", values, ordered=declared.startswith(_ORDERED))
