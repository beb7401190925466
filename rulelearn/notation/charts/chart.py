"""The one description of a tree. The terminal, notebook, report and exports lay it out."""

from collections.abc import Iterator
from typing import Any, Literal

import attrs

from rulelearn.base import Label
from rulelearn.rules import Condition

Span = tuple[float, float]  # the least and the most that an amount can be


@attrs.frozen(kw_only=True)
class Ending:
    """What is decided for the `share` of all cases that go no further.

    The action's expected cost is `risk`, plus each of `rates` times the case's value in that
    column. `chance` is of the chart's `concern`, or else of being wrong; it is NaN for an action
    that can be neither right nor wrong. `spent` is None without prices. `rule` is the number of
    the rule that decides these cases, when the tree is written as rules.
    """

    action: Label
    share: float
    risk: float
    rates: dict[str, float]
    chance: float
    spent: Span | None
    rule: int


@attrs.frozen(kw_only=True)
class Question:
    """An attribute to ask for. `price` is for it and for the tests ordered `together` with it.

    Its `charge` is "due" here, or "free", or it is "known" from a question above, or was "ordered"
    with one. `price` is None unless it is due, and `charge` is None without prices. `stops_gaps`
    and `stops_others` say whether a missing value, and some other, has no branch.
    """

    attribute: str
    charge: Literal["due", "free", "known", "ordered"] | None
    price: Span | None
    together: tuple[str, ...]
    stops_gaps: bool
    stops_others: bool


@attrs.frozen(kw_only=True)
class Step:
    """A place that a `share` of all cases reach, from the step at `parent`, by `conditions`.

    A leaf has no question. A question's `ending` is its way out, if it needs one.
    """

    parent: int
    depth: int
    conditions: tuple[Condition, ...]
    share: float
    question: Question | None
    ending: Ending | None


@attrs.frozen
class Chart:
    """Steps in reading order: each is followed by all that lie below it.

    Shares are of the `cases` that the tree was grown on. With two classes, `concern` is the one
    that costs more to miss.
    """

    steps: tuple[Step, ...]
    cases: float
    priced: bool
    concern: Label | None

    @property
    def size(self) -> int:
        """The number of questions."""
        return sum(step.question is not None for step in self.steps)

    def outline(self) -> Iterator[tuple[int, bool]]:
        """Each step's position with False; and a question's again, with True, after its answers."""
        waiting: list[int] = []
        for place, step in enumerate(self.steps):
            while waiting and self.steps[waiting[-1]].depth >= step.depth:
                yield waiting.pop(), True
            yield place, False
            if step.question:
                waiting.append(place)
        yield from ((place, True) for place in reversed(waiting))

    def as_dict(self) -> dict[str, Any]:
        """As plain data, with each condition as a rules file writes it."""
        data = attrs.asdict(self, filter=attrs.filters.exclude("conditions"))
        for step, fields in zip(self.steps, data["steps"], strict=True):
            fields["conditions"] = list(map(str, step.conditions))
        return data
