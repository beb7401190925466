"""Running the named checks on a policy."""

import warnings
from collections.abc import Callable, Collection, Mapping
from types import MappingProxyType

from evaluators import Policy
from policies.registry import resolve
from policies.testing import learning, models
from policies.testing.subject import Subject
from rulelearn import InputError, InputWarning
from rulelearn.base import suggest

CHECKS: Mapping[str, Callable[[Subject], None]] = MappingProxyType(
    {
        name: check
        for module in (models, learning)
        for name, check in vars(module).items()
        if getattr(check, "__module__", None) == module.__name__ and not name.startswith("_")
    }
)
"""The checks that `check_policy` runs, by name and in order.

Examples
--------
>>> list(CHECKS)[:2]
['returns_learned', 'predicts_actions']
"""


class PolicyCheckError(AssertionError):
    """What `check_policy` raises when a policy fails.

    Parameters
    ----------
    failures
        What went wrong, by the name of the check.

    Examples
    --------
    >>> class Careless:
    ...     def learn(self, problem, rng):
    ...         return None
    >>> try:
    ...     check_policy(Careless())
    ... except PolicyCheckError as error:
    ...     print(error.failures)
    {'returns_learned': 'learn gave a NoneType, not a Learned'}
    """

    def __init__(self, failures: Mapping[str, str]) -> None:
        super().__init__(failures)
        self.failures = dict(failures)

    def __str__(self) -> str:
        lines = [f"  {name}: {reason}" for name, reason in self.failures.items()]
        return "\n".join([f"the policy fails {len(lines)} of the checks", *lines])


def check_policy(policy: str | Policy, *, skip: Collection[str] = ()) -> list[str]:
    """Run the `CHECKS` on small simulated tables, and return their names.

    It raises `PolicyCheckError` if any fails. A policy that cannot learn at all is not checked
    further.

    Parameters
    ----------
    policy
        A policy, or its name.
    skip
        The names of the checks that the policy is not meant to pass. A policy may list them itself,
        as `skip_checks`.

    Examples
    --------
    >>> "honours_costs" in check_policy("cs-bayes")
    True
    """
    policy = resolve(policy)
    skipped = [*([skip] if isinstance(skip, str) else skip), *getattr(policy, "skip_checks", ())]
    for name in skipped:
        if name not in CHECKS:
            raise InputError(f"there is no check {name!r}; {suggest(name, CHECKS)}")
    subject, names = Subject(policy), [name for name in CHECKS if name not in skipped]
    errors: dict[str, Exception] = {}
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        for name in names:
            try:
                CHECKS[name](subject)
            except Exception as error:
                errors[name] = error
                if CHECKS[name] in models.ESSENTIAL:
                    break
    if errors:
        failures = {name: _reason(error) for name, error in errors.items()}
        raise PolicyCheckError(failures) from next(iter(errors.values()))
    return names


def _reason(error: Exception) -> str:
    return str(error) if type(error) is AssertionError else f"{type(error).__name__}: {error}"
