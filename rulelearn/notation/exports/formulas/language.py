"""What a formula needs from the language that it is written in."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Protocol

from rulelearn.base import Label
from rulelearn.rules import Condition

Formula = Any  # an expression of the language
Step = dict[str, Formula]  # named values, which may use those of earlier steps
Operator = Literal["+", "-", "*", "/", "=", "<=", "max", "min", "abs", "power", "double"]


class Language(Protocol):
    def named(self, name: str) -> Formula:
        """The value of an earlier step."""

    def whole(self, number: int) -> Formula: ...

    def real(self, number: float) -> Formula:
        """Exactly this double."""

    def action(self, label: Label, actions: Sequence[Label]) -> Formula: ...

    def amount(self, column: str, typical: float) -> Formula:
        """A case's own amount, as `Losses.amounts` gives it."""

    def holds(self, conditions: Sequence[Condition]) -> Formula: ...

    def call(self, operator: Operator, *arguments: Formula) -> Formula:
        """`+`, `max` and `min` take any number of arguments. `double` is a cast."""

    def first(self, branches: Iterable[tuple[Formula, Formula]], otherwise: Formula) -> Formula:
        """The result of the first test that holds."""

    def by_range(self, name: str, starts: Sequence[int], constants: Sequence[Formula]) -> Formula:
        """The constant for the range that a named value lies in, as in a `RiskTable`."""
