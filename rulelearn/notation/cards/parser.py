"""The parser of scorecards. What `printer.format_card` writes loads back exactly."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

import attrs

from rulelearn.base import InputError, Label, find_label, listing, locate, quoted
from rulelearn.data import Schema
from rulelearn.notation.cards.ranges import Range, between_colons, bounds, joined, ranges, spelled
from rulelearn.notation.names import name_in, named, unnumbered
from rulelearn.notation.premises import listed, printed_premise
from rulelearn.notation.tokens import Token, Tokens, phrase, statements
from rulelearn.scorecards import Cutoffs, Line, RiskTable

_NUMBER = r"[-+]?\d*\.?\d+"
_RULE_OPENERS = ("if", "else", "default", "otherwise", "locked", "evidence", "caution")
# The words that open each statement that is neither a line nor a range.
_SETTINGS = {
    "toward": r"(add up .*)?more points leads? to:? ",
    "columns": "points for:? ",
    "doubling": "odds double every ",
    "highest": r"(the )?highest total wins\.?$",
}


@attrs.frozen
class WrittenCard:
    """What a text says of a scorecard. Points are in the order of the classes."""

    lines: tuple[Line, ...]
    toward: Label | None
    cutoffs: Cutoffs | None
    risks: RiskTable | None
    doubling: float | None
    highest_wins: bool


def first_card_line(text: str, source: str) -> int | None:
    """The number of the first line that belongs to a scorecard. Rules have none."""
    for number, tokens in statements(text, source):
        kind, words = _kind(tokens), spelled(tokens)
        opener = unnumbered(tokens)[0].word.removesuffix(":")
        numbered_rule = opener in _RULE_OPENERS and not re.match(r"\+|-\d", words)
        if kind not in ("rule", None) and not numbered_rule and not _names_a_rule(tokens):
            return number
    return None


def parse_card(
    text: str,
    schema: Schema,
    classes: Sequence[Label],
    actions: Sequence[Label],
    *,
    columns: Sequence[Label] = (),
    source: str = "the rules",
) -> WrittenCard:
    """A scorecard about the attributes of `schema`, with every name and value checked.

    `columns` stands in for a `Points for` line. `source` names the text in messages.
    """
    lines: dict[int, Line] = {}
    spans: dict[str, list[Range]] = {"total": [], "risk": []}
    settings: dict[str, Any] = {}
    found = [(number, _kind(tokens), tokens) for number, tokens in statements(text, source)]
    for number, kind, tokens in sorted(found, key=lambda one: one[1] != "columns"):
        try:
            if kind == "line":
                order = settings.get("columns", columns)
                lines[number] = _unique(_line(tokens, schema, classes, order), lines)
            elif kind in spans:
                spans[kind] += _ranges(kind, tokens, number, classes, actions)
            elif kind in settings:
                raise InputError("an earlier line already says this; keep one")
            elif kind in _SETTINGS:
                settings[kind] = _setting(kind, tokens, classes)
            elif kind == "rule":
                raise InputError(
                    f"this belongs to a list of IF rules, but line {first_card_line(text, source)} "
                    "belongs to a scorecard; a model is one or the other"
                )
            else:
                raise InputError(
                    f"cannot read {spelled(tokens)[:80]!r}; write a line like `+4 debt > 5000`, "
                    f"or a range like `Total 6 or more: {quoted(actions[0])}`"
                )
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    reach = reach_of(lines.values())
    totals, risks = spans.values()
    return WrittenCard(
        lines=tuple(lines.values()),
        toward=settings.get("toward"),
        cutoffs=Cutoffs(*joined(totals, reach, "the action", source)) if totals else None,
        risks=RiskTable(*joined(risks, reach, "the risk", source)) if risks else None,
        doubling=settings.get("doubling"),
        highest_wins="highest" in settings,
    )


def reach_of(lines: Iterable[Line]) -> tuple[int, int]:
    """The least and the greatest total, if any of the lines could hold together."""
    ends = [(x.points[0], 0 if x.conditions else x.points[0]) for x in lines]
    return sum(map(min, ends)), sum(map(max, ends))


def _kind(tokens: list[Token]) -> str | None:
    """What a statement is: "line", "total", "risk", a key of `_SETTINGS`, "rule" or None."""
    words = [token.word.removesuffix(":") for token in tokens]
    if "then" in words or "else" in words:
        return "rule"
    head, *parts = between_colons(tokens)
    label, rest = _labelled(tokens)
    scores = _is_points(rest) and (len(rest) > 2 or rest[-1].word in ("always", "true"))
    # A line may be named like a range, as in `under 25: +4 age < 25`.
    if parts and bounds(head) and not (label and scores and not _colons(rest)):
        return "risk" if words[0] == "risk" else "total"
    if _is_points(rest):
        return "line"
    setting = (kind for kind, opening in _SETTINGS.items() if re.match(opening, spelled(tokens)))
    return next(setting, "rule" if words[0] in _RULE_OPENERS else None)


def _names_a_rule(tokens: list[Token]) -> bool:
    with suppress(InputError):
        return named(tokens)[0] is not None
    return True


def _colons(tokens: Tokens) -> list[int]:
    return [at for at, token in enumerate(tokens, 1) if token.word.endswith(":")]


def _labelled(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """Any name with its colon, and the rest from the points on."""
    end = next((at for at in _colons(tokens) if _is_points(tokens[at:])), 0)
    return tokens[:end], tokens[end:]


def _is_points(tokens: Tokens) -> bool:
    return bool(re.match(rf"([-+] )?{_NUMBER}( |$)", spelled(tokens[:2])))


def _line(
    tokens: list[Token], schema: Schema, classes: Sequence[Label], order: Sequence[Label]
) -> Line:
    label, rest = _labelled(tokens)
    numbering = re.fullmatch(r"(\d+ ?:)?", spelled(label))
    name = None if numbering else name_in(label)
    if name is not None and not name.strip():
        raise InputError("the name before the colon is blank")
    body = [token for token in rest if token.word != "locked"]
    locked, width = len(body) < len(rest), len(classes) if len(classes) > 2 else 1
    wanted = f"points for each of {listing(classes)}" if width > 1 else "one whole number of points"
    if width > 1 and not order:
        heading = ", ".join(map(quoted, classes))
        raise InputError(f"each class has a column of points; name them, as `Points for {heading}`")
    points = []
    for _ in range(width):
        if not _is_points(body):
            raise InputError(f"a line starts with {wanted}")
        end = 1 + (spelled(body[:1]) in ("+", "-"))
        number = float(spelled(body[:end]).replace(" ", ""))
        points.append(int(number) if number.is_integer() else number)
        body = body[end + (spelled(body[end : end + 1]) in (",", "if")) :]
    try:
        conditions = [] if spelled(body) == "always" else printed_premise(body, schema)
    except InputError:
        if _is_points(body):
            raise InputError(f"a line starts with {wanted}, and then an attribute") from None
        raise
    ordered = [points[order.index(label)] for label in classes] if width > 1 else points
    return Line(conditions, ordered, locked, name)


def _unique(line: Line, earlier: dict[int, Line]) -> Line:
    for number, other in earlier.items():
        if line.name and line.name == other.name:
            raise InputError(f"line {number} already has the name {line.name[:80]!r}; rename one")
    return line


def _ranges(
    kind: str, tokens: Tokens, line: int, classes: Sequence[Label], actions: Sequence[Label]
) -> list[Range]:
    found = list(ranges(tokens, line))
    if len(classes) > 2 and (kind == "risk" or found[0][:2] != (-float("inf"), float("inf"))):
        raise InputError(f"each of the {len(classes)} classes has its own total, so no range fits")
    if kind == "risk":
        return [one._replace(value=_risk(one.value)) for one in found]
    return [one._replace(value=_label(one.value, actions, "class or action")) for one in found]


def _setting(kind: str, tokens: list[Token], classes: Sequence[Label]) -> Any:
    opening = re.match(_SETTINGS[kind], spelled(tokens))
    rest = tokens[len(opening[0].split()) :] if opening else []
    if (kind == "toward") == (len(classes) > 2):
        why = "each class has its own points" if kind == "toward" else "there is one total"
        raise InputError(f"with {len(classes)} classes {why}; delete this line")
    if kind == "toward":
        return _label(rest, classes, "class")
    if kind == "columns":
        texts = listed(rest[:-3] if spelled(rest[-3:]) == "in that order." else rest, "a class")
        order = [classes[locate(text, classes, f"{text[:80]!r} is no class")] for text in texts]
        if len(order) != len(classes) or set(order) != set(classes):
            raise InputError(f"name each of {listing(classes)} once")
        return order
    if kind == "doubling":
        found = re.fullmatch(r"(\d*\.?\d+(e[-+]?\d+)?)( points?)?\.?", spelled(rest))
        if not (found and 0 < float(found[1]) < float("inf")):
            raise InputError("write a number above 0, as in `Odds double every 2.5 points`")
        return float(found[1])
    return True


def _label(tokens: Tokens, labels: Sequence[Label], kind: str) -> Label:
    """A class or action, which may end its sentence."""
    if tokens[1:] and tokens[-1].word in (".", ",", ";"):
        tokens = tokens[:-1]
    text = phrase(tokens, f"the {kind}")
    bare = text[:-1] if tokens[-1].word.endswith((".", ";")) else text
    text = text if find_label(bare, labels) is None and text in labels else bare
    return labels[locate(text, labels, f"{text[:80]!r} is no {kind}")]


def _risk(tokens: Tokens) -> float:
    text = spelled(tokens)
    found = re.fullmatch(r"(\d*\.?\d+) ?(%?) ?[.,;]?", text)
    risk = float(Decimal(found[1]).scaleb(-2 * len(found[2]))) if found else -1
    if not 0 <= risk <= 1:
        raise InputError(f"a risk is from 0% to 100%, or from 0 to 1, not {text[:80]!r}")
    return risk
