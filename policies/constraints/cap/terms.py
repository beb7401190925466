"""The share hidden and the budget: handed down to a policy, and settled for a certificate."""

import math
from typing import Any

import attrs

from evaluators import Policy, Problem
from evaluators.bounds import CapTerms
from policies.constraints.goal import Goal
from policies.parameters import configure, describe, settings
from rulelearn import InputError

_FLAGS = {"hidden": "hidden (--hide)", "budget": "budget (--budget)"}


def stated(hidden: float | None, budget: float | None) -> dict[str, float]:
    """Those of the two that were given."""
    return {name: v for name, v in (("hidden", hidden), ("budget", budget)) if v is not None}


def check_priced(given: dict[str, float], problem: Problem) -> None:
    if given and not problem.tariff.for_sale.any():
        raise InputError(
            f"{_FLAGS[next(iter(given))]} is about buying tests, but no test has a price; "
            "give prices (--test-costs), or leave it out"
        )


def handed_down(policy: Policy, given: dict[str, float]) -> Policy:
    """The policy with the values for which it has a setting. It may not have been given others."""
    for name, value in given.items():
        owner = _owner(policy, name)
        if not hasattr(owner, name) or (own := getattr(owner, name)) == value:
            continue
        if name not in dict(settings(owner)) or own not in (None, _default(owner, name)):
            raise InputError(
                f"{_FLAGS[name]} is {value!r}, but the policy's own {name} is {own!r}; give one"
            )
        policy = configure(policy, {name: value})
    return policy


def _owner(policy: Policy, name: str) -> Any:
    """A loop keeps some of its settings in its first bias."""
    return policy if hasattr(policy, name) else getattr(policy, "bias", policy)


def _default(owner: Any, name: str) -> Any:
    kind = type(owner)
    return attrs.fields_dict(kind)[name].default if attrs.has(kind) else getattr(kind, name, None)


def with_settings(policy: Policy, given: dict[str, float]) -> Policy:
    """`handed_down` where there is no cap to honour a value, so that the policy has to."""
    if isinstance(policy, Goal):
        return attrs.evolve(policy, policy=with_settings(policy.policy, given)) if given else policy
    for name in given:
        if not hasattr(_owner(policy, name), name):
            raise InputError(
                f"the policy {describe(policy)} has no setting {_FLAGS[name]}; leave it out, "
                "or give a cap to certify on those terms (max_rate, --max-rate)"
            )
    return handed_down(policy, given)


def terms_of(policy: Policy, given: dict[str, float], problem: Problem) -> CapTerms | None:
    """What was given, or else the policy's own settings, or else all hidden and no budget."""
    check_priced(given, problem)
    if not problem.tariff.for_sale.any():
        return None
    own = stated(*(getattr(_owner(policy, name), name, None) for name in _FLAGS)) | given
    budget = own.get("budget")
    return CapTerms(own.get("hidden", 1.0), None if budget == math.inf else budget)
