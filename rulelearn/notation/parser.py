"""The parser of rules files. What `printer.format_rules` writes loads back exactly."""

import re
from collections.abc import Sequence
from typing import Any

from rulelearn.base import InputError, Label, locate, quoted, suggest, warn
from rulelearn.data import Schema
from rulelearn.io.cells.numbers import typed_number
from rulelearn.io.decoding import read_text
from rulelearn.io.options import Options
from rulelearn.io.sources import Origin, opened
from rulelearn.notation.names import named, unnumbered
from rulelearn.notation.premises import listed, printed_premise
from rulelearn.notation.tokens import Token, Tokens, phrase, split, statements
from rulelearn.rules import EVIDENCE, Rule, RuleSet

_OPENERS = ("IF", "ELSE", "EVIDENCE", "CAUTION")
_SYNONYMS = {"default": "else", "otherwise": "else"}


def rules_text(file: Origin) -> str:
    """A rules file's text, in whatever encoding an editor saved it."""
    with opened(file) as source:
        return read_text(source, Options())


def parse_rules(
    text: str,
    schema: Schema,
    actions: Sequence[Label],
    *,
    caution: Sequence[Label] = (),
    default: Label | None = None,
    source: str = "the rules",
) -> RuleSet:
    """Rules about the attributes of `schema`, with every name and value checked.

    `caution` and `default` stand in for lines that the text lacks. `source` names it in messages.
    """
    rules: list[Rule] = []
    settings: dict[str, Any] = {}
    lines: dict[str, int] = {}  # of the names
    default_name = None
    for line, tokens in statements(text, source):
        try:
            name, statement = named(tokens)
            if name is not None and not name.strip():
                raise InputError("the name before the colon is blank")
            if name and lines.setdefault(name, line) != line:
                raise InputError(
                    f"line {lines[name]} already has the name {name[:80]!r}; rename one"
                )
            opener, rest = _opening(statement)
            if opener == "if" and "else" in settings:
                raise InputError("this rule comes after ELSE, which takes every case; move it up")
            if opener == "if":
                rules.append(_rule(rest, schema, actions, name))
            elif opener in settings:
                raise InputError(f"there is already a line with {opener.upper()}; keep one")
            else:
                settings[opener] = _setting(opener, rest, actions)
                default_name = name or default_name
        except InputError as error:
            raise InputError(f"{source}, line {line}: {error}") from None
    if (default := settings.get("else", default)) is None:
        raise InputError(
            f"{source}: nothing says what to do when no rule fits; "
            f"end with a line like `ELSE {quoted(actions[0])}`"
        )
    evidence = settings.get("evidence", "first-match")
    caution = settings.get("caution", caution)
    return RuleSet(rules, default, actions, evidence, caution, default_name=default_name)


def _opening(tokens: list[Token]) -> tuple[str, Tokens]:
    """The kind of statement, and its words. Numbers before it, as `show` prints, are skipped."""
    first, *rest = unnumbered(tokens)
    word = first.word.removesuffix(":")
    word = _SYNONYMS.get(word, word)
    if rest and rest[0].word == "if" and word in ("else", "locked"):
        return "if", rest[1:] + [first] * (word == "locked")
    if word.upper() not in _OPENERS:
        hint = suggest(word, _OPENERS)
        if any(token.word.endswith(("if", "else")) for token in rest):
            hint = "to name a rule, write `high debt: IF ...`"
        raise InputError(f"a line cannot start with {first.text[:80]!r}; {hint}")
    return word, rest[1:] if rest and rest[0].word in ("=", ":") else rest


def _setting(opener: str, tokens: Tokens, actions: Sequence[Label]) -> Any:
    if opener == "caution":
        return [_action(text, actions) for text in listed(tokens, "an action after CAUTION")]
    text = phrase(tokens, f"the word after {opener.upper()}")
    if opener == "else":
        return _action(text, actions)
    evidence = re.sub("[ _]", "-", text.casefold())
    if evidence not in EVIDENCE:
        raise InputError(f"there is no evidence {text[:80]!r}; {suggest(text, EVIDENCE)}")
    return evidence


def _rule(tokens: Tokens, schema: Schema, actions: Sequence[Label], name: str | None) -> Rule:
    parts = split(tokens, "then")
    if len(parts) != 2:
        raise InputError("a rule needs one THEN, as in `IF odor = foul THEN poisonous`")
    conditions = printed_premise(parts[0], schema)
    ending = [token for token in parts[1] if token.word != "locked"]
    action, certainty = _conclusion(ending, actions)
    return Rule(conditions, action, certainty, locked=len(ending) < len(parts[1]), name=name)


def _conclusion(tokens: Tokens, actions: Sequence[Label]) -> tuple[Label, float]:
    """The action, and its certainty from `CERTAINTY 0.9` or `(0.9)`."""
    words = [token.word for token in tokens]
    if "else" in words:
        raise InputError("ELSE goes on a line of its own, after the last rule")
    if "certainty" in words[1:]:
        at = words.index("certainty", 1)
        tokens, number = tokens[:at], [token for token in tokens[at + 1 :] if token.word != "="]
    elif words[-3::2] == ["(", ")"] and words[-2][:1].isdigit() and len(words) > 3:
        tokens, number = tokens[:-3], [tokens[-2]]
    else:
        number = [Token("1", quoted=False, spaced=False)]
    action = _action(phrase(tokens, "the action after THEN"), actions)
    return action, _certainty(phrase(number, "the number after CERTAINTY"))


def _certainty(text: str) -> float:
    number, unit = typed_number(text.removesuffix("%"), "," if "," in text else ".")
    value = number / (100 if "%" in text else 1)
    if unit or not abs(value) < 1e9:
        raise InputError(f"a certainty is a number from 0 to 1, not {text[:80]!r}")
    if not 0 <= value <= 1:  # a custom certainty function may go beyond
        warn(f"the certainty {text} is not from 0 to 1; for a percentage, add a % sign")
    return value


def _action(text: str, actions: Sequence[Label]) -> Label:
    return actions[locate(text, actions, f"{text[:80]!r} is no class or action")]
