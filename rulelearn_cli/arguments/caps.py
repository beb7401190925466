"""The flags of `fit` that cap an error."""

from typing import Any

from domains import Domain
from rulelearn import InputError
from rulelearn.base import find_label
from rulelearn_cli.arguments.shares import share


def cap_parameters(
    table: Domain, caps: list[str] | None, confidence: str | None, rate_of: str | None
) -> dict[str, Any]:
    """The estimator's parameters for --max-rate, --confidence and --rate-of."""
    if not caps:
        if confidence or rate_of:
            raise InputError("--confidence and --rate-of need a cap: give --max-rate")
        return {}
    classes = table.y.unique().tolist()
    parameters: dict[str, Any] = {"max_rate": tuple(_cap(text, classes) for text in caps)}
    if confidence is not None:
        parameters["confidence"] = share(confidence, "--confidence")
    if rate_of is not None:
        parameters["rate_of"] = rate_of.strip().lower()
    return parameters


def _cap(text: str, classes: list[Any]) -> tuple[tuple[str, str], float]:
    """Labels may hold `:` and `=` themselves, so the true class is looked up."""
    labels, _, rate = text.rpartition("=")
    pairs = [(labels[:at], labels[at + 1 :]) for at, sign in enumerate(labels) if sign == ":"]
    if not pairs:
        raise InputError(f"--max-rate takes TRUE:PREDICTED=RATE, as fraud:pay=1%; got {text!r}")
    pair = max(pairs, key=lambda pair: [find_label(label, classes) is not None for label in pair])
    return pair, share(rate, "--max-rate")
