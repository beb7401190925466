"""A model in another language. A new export is a module here, and a row of `EXPORTS`."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, Protocol

from rulelearn.base import Floats, InputError, Label, suggest
from rulelearn.data import Cases, Schema
from rulelearn.io import Reading
from rulelearn.notation.cards.printer import PrintedLine
from rulelearn.notation.charts.chart import Chart
from rulelearn.notation.printer import PrintedRule
from rulelearn.rules import RuleSet
from rulelearn.scorecards import Scorecard

# Each module, with the options of its `export(model, **options)`. It is imported on first use.
EXPORTS = {
    "text": (),
    "sql": ("dialect", "table", "proba"),
    "pmml": ("proba",),
    "mermaid": (),
}


class Exportable(Protocol):
    """What an export reads from a fitted model."""

    @property
    def target(self) -> str | None: ...
    @property
    def schema(self) -> Schema: ...
    @property
    def reading(self) -> Reading | None: ...
    @property
    def card(self) -> Scorecard | None: ...
    @property
    def chart(self) -> Chart | None: ...
    @property
    def model(self) -> Any: ...
    @property
    def classes(self) -> tuple[Label, ...]: ...
    @property
    def sorted_classes(self) -> list[Label]: ...
    @property
    def actions(self) -> tuple[Label, ...]: ...
    @property
    def gaps_are_unknown(self) -> bool: ...
    @property
    def remarks(self) -> list[str]: ...
    def proba(self, cases: Cases) -> Floats: ...
    def printed_lines(self) -> list[PrintedLine]: ...
    def rules(self) -> RuleSet: ...
    def printed_rules(self) -> list[PrintedRule]: ...


def exporter(to: str, **options: str | bool) -> Callable[[Exportable], str]:
    """The function that turns a fitted model into the language `to`, with its options set."""
    if to.lower() not in EXPORTS:
        raise InputError(f"cannot export to {to!r}; {suggest(to, EXPORTS)}")
    for option in options:
        if option not in EXPORTS[to.lower()]:
            takers = " or ".join(name for name, taken in EXPORTS.items() if option in taken)
            raise InputError(f"--{option} is for --to {takers}; leave it out")
    return partial(import_module(f"{__name__}.{to.lower()}").export, **options)
