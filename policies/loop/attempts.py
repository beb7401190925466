"""A loop's candidate biases, tried side by side when there are workers."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import attrs

from evaluators.runs.notices import collecting
from evaluators.runs.parallel import Workers
from policies.loop.rounds import Round
from rulelearn import Bias, InputWarning, Rule
from rulelearn.base import warn

Attempt = Callable[[Bias, int, Sequence[Rule]], Round]


def attempts(
    pool: Workers, biases: Sequence[Bias], step: int, rules: Sequence[Rule]
) -> Iterator[Round]:
    """The rounds of one step, in order, just as the pool's shared `Attempt` gives them here.

    A bias that fails on a worker is tried again here when its turn comes. So it raises its own
    error, and only if the loop has not stopped by then.
    """
    tasks = [(bias, step, rules) for bias in biases]
    alone = pool.serial or len(tasks) == 1
    results = [None] * len(tasks) if alone else pool.map(_tried, tasks)
    for task, result in zip(tasks, results, strict=True):
        if result is None:
            yield pool.shared(*task)
            continue
        round_, messages = result
        for message in messages:
            warn(message)
        yield attrs.evolve(round_, bias=task[0])  # a copy's functions would not equal the originals


def _tried(attempt: Attempt, task: tuple[Any, ...]) -> tuple[Round, list[InputWarning]] | None:
    with collecting() as messages:
        try:
            return attempt(*task), messages
        except Exception:
            return None
