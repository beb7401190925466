"""A consultation on a terminal: show the advice, ask for a result, and repeat."""

import warnings
from contextlib import suppress

from policies.model.consultation import Consultation
from policies.model.fitted import Fitted
from rulelearn import InputError, InputWarning
from rulelearn.base import printable, quoted
from rulelearn.io.cells.labels import find_name
from rulelearn_cli.output import note, say
from rulelearn_cli.views.advice import advice_lines, alternative_lines

HELP = (
    "Type the result of the test, or:",
    "  ?                   it was run but inconclusive (charged)",
    "  /skip [ATTR]        it is unavailable (not charged)",
    "  ATTR=VALUE          another value that you know (not charged), or a correction",
    "  /bought ATTR=VALUE  the result of another test that you paid for",
    "  /tests  /undo  /help  /quit",
)
_MOST_CHOICES = 12


def split_pair(fitted: Fitted, text: str) -> tuple[str, str]:
    """ATTR=VALUE, where either side may hold `=` too."""
    splits = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
    if not splits:
        raise InputError(f"write a value as ATTR=VALUE, not {text!r}")
    named = [pair for pair in splits if find_name(pair[0], fitted.columns) is not None]
    return named[-1] if named else splits[0]


def converse(fitted: Fitted, start: Consultation) -> None:
    """Ask until the model stops or the user leaves. A wrong entry changes nothing."""
    with suppress(ImportError):
        import readline  # noqa: F401  (importing it gives `input` line editing)
    states = [start]
    say(*advice_lines(start.advice))
    if _question(start):
        say("", *HELP)
    while _question(states[-1]):
        try:
            state = _turn(fitted, states)
        except (EOFError, KeyboardInterrupt):
            say("", f"Left early. The decision so far: {quoted(states[-1].advice.prediction)}")
            return
        states.append(state)
        say("", *advice_lines(state.advice))


def _question(state: Consultation) -> str | None:
    return next(iter(state.advice.order or state.advice.unpriced), None)


def _turn(fitted: Fitted, states: list[Consultation]) -> Consultation:
    """The next state. A value that the model never saw may be a slip, so it is asked twice."""
    state, doubted = states[-1], None
    test = _question(state) or ""
    say()
    if not state.advice.order:
        say(f"If you know {quoted(test)}, enter it free of charge; otherwise /skip or /quit.")
    while True:
        line = input(printable(f"{quoted(test)} [{_hint(fitted, test)}]: ")).strip()
        if line in ("", "/help"):
            say(*HELP)
        elif line == "/tests":
            say(*alternative_lines(state.advice))
        elif line == "/undo" and len(states) > 1:
            states.pop()
            return states.pop()
        else:
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore" if line == doubted else "error", InputWarning)
                    return _entered(fitted, state, test, line)
            except InputWarning as doubt:
                note(f"{doubt} (Enter it again to keep it.)")
                doubted = line
            except InputError as error:
                note(str(error))


def _entered(fitted: Fitted, state: Consultation, test: str, line: str) -> Consultation:
    command, _, rest = line.partition(" ")
    if line in fitted.schema[test].codes:
        return state.with_results({test: line})
    if command == "/quit":
        raise EOFError
    if command == "/skip":
        return state.without(rest or test)
    if command == "/bought":
        return state.with_results([split_pair(fitted, rest)])
    if line.startswith("/"):
        slip = "nothing to undo" if line == "/undo" else f"no command {line!r}; see /help"
        raise InputError(f"there is {slip}")
    name, value = split_pair(fitted, line) if "=" in line else (test, line)
    if find_name(name, state.advice.order or (test,)) is not None:
        return state.with_results({name: value})
    return state.with_known({name: value})


def _hint(fitted: Fitted, test: str) -> str:
    attribute = fitted.schema[test]
    if attribute.kind == "date":
        return "a date, as 2024-01-31"
    if attribute.kind == "numeric":
        number = f"a number, in {attribute.unit}" if attribute.unit else "a number"
        return "0, 1" if attribute.binary else number
    more = ", ..." if len(attribute.values) > _MOST_CHOICES else ""
    return ", ".join(attribute.values[:_MOST_CHOICES]) + more
