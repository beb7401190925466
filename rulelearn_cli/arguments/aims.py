"""The flags of `fit` that wrap its policy, or say where it runs."""

from contextlib import AbstractContextManager
from typing import Any

from evaluators import Policy
from evaluators.runs.parallel import running_on
from policies import Goal
from policies.parameters import describe, settings
from policies.registry import resolve
from rulelearn import InputError
from rulelearn_cli.arguments.shares import share


def least_accuracy(text: str | None) -> float | None:
    return None if text is None else share(text, "--min-accuracy")


def aimed(policy: str | Policy, min_accuracy: str | None, max_cost: float | None) -> str | Policy:
    if min_accuracy is None and max_cost is None:
        return policy
    return Goal(policy, min_accuracy=least_accuracy(min_accuracy), max_cost=max_cost)


def spreading(
    policy: str | Policy, jobs: int | None, scheduler: str | None
) -> AbstractContextManager[Any]:
    """Run a fit's candidate biases on workers. A policy that has none refuses."""
    names = {path.rpartition(".")[2] for path, _ in settings(resolve(policy))}
    if (jobs not in (None, 1) or scheduler) and "n_jobs" not in names:
        raise InputError(
            f"the policy {describe(policy)} has no candidate biases to share out; leave out "
            f"{'--scheduler' if scheduler else '--jobs'}, or use a loop such as hill-climb"
        )
    return running_on(jobs, scheduler)
