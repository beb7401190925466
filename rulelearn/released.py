"""Import paths and fields of earlier releases, which programs and pickles still name.

Nothing in the project imports through these paths. When a module or name moves, add it here.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, TypeVar

import attrs

T = TypeVar("T", bound=type)

# The old package, the new one, and the modules that moved. `old=new` marks a change of name.
_MOVES = (
    ("rulelearn", "rulelearn.base", "arrays errors files progress values"),
    ("rulelearn", "rulelearn.data", "cases encoding inspection schema taxonomy=hierarchies"),
    ("rulelearn", "rulelearn.rules", "conditions subsumption"),
    ("rulelearn", "rulelearn.search", "bias coverage heuristics vocabulary"),
    ("evaluators", "evaluators.costs", "matrix offer prices"),
    ("evaluators", "evaluators.buying", "consult=driver"),
    ("evaluators", "evaluators.runs", "parallel"),
    ("evaluators", "evaluators.comparison", "frontier statistics trial"),
    ("evaluators", "evaluators.comparison.contenders", "contenders=protocols"),
    ("evaluators", "evaluators.comparison.contenders", "estimators=classifiers"),
    ("policies", "policies.loop", "provost rounds"),
    ("policies", "policies.loop.revisions", "defaults pruning workbench"),
    ("policies", "policies.loop.steering", "operators steering=strategies stopping"),
    ("policies", "policies.constraints", "cap goal"),
    ("policies", "policies.model", "consultation editing fitted"),
    ("policies", "policies.estimator", "contender testcost.given=from_tables"),
    ("policies.testcost", "policies.testcost.trees", "icet tree"),
    ("policies.testcost", "policies.testcost.bayes", "naive"),
    ("policies.testcost", "policies.testcost.adaptive.model", "beliefs member mixture"),
    ("domains", "domains.simulated", "dispatch insurance"),
)
MODULES = {
    f"{old}.{names.split('=')[0]}": f"{new}.{names.split('=')[-1]}"
    for old, new, modules in _MOVES
    for names in modules.split()
}

# Single names that left a module, or whose module became a folder.
NAMES = {
    "evaluators.comparison.Comparison": "evaluators:Comparison",
    "evaluators.comparison.compare": "evaluators:compare",
    "evaluators.frontier.tradeoff": "evaluators:tradeoff",
    "evaluators.outcome.measure": "evaluators:measure",
    "evaluators.prices.Tariff": "evaluators.costs:Tariff",
    "evaluators.prices.UNLIMITED": "evaluators.costs:UNLIMITED",
    "evaluators.contenders.Terms": "evaluators.comparison.contenders.protocols:TrialTerms",
    "policies.estimator.PolicyClassifier": "policies:PolicyClassifier",
    "policies.fitted.RuleFigures": "policies.model.summary:RuleFigures",
    "policies.loop.Loop": "policies:Loop",
    "policies.testcost.adaptive.Adaptive": "policies:Adaptive",
    "policies.testcost.bayes.Bayes": "policies:Bayes",
    **{
        f"policies.testcost.trees.{n}": f"policies:{n}" for n in ("CostTree", "CsId3", "Eg2", "Idx")
    },
}


def forwarding(module: str, otherwise: Callable[[str], Any] | None = None) -> Callable[[str], Any]:
    """A `__getattr__` for `module` that finds the names and submodules that it once had."""

    def find(name: str) -> Any:
        if (path := f"{module}.{name}") in NAMES:
            return resolve_name(NAMES[path])
        if path in MODULES:
            return import_module(path)
        if otherwise is None:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return otherwise(name)

    return find


# As an attrs field's metadata: a model file leaves the field out while it has its default.
OPTIONAL = {"optional": True}


def with_later_fields(cls: T) -> T:
    """Let an attrs class load pickles that lack some of its fields, which get their defaults."""
    restore = cls.__setstate__  # type: ignore[attr-defined]

    def complete(self: Any, state: dict[str, Any]) -> None:
        restore(self, state)
        for field in attrs.fields(cls):
            if field.name not in state:
                value = field.default
                object.__setattr__(self, field.name, getattr(value, "factory", lambda v=value: v)())

    cls.__setstate__ = complete  # type: ignore[attr-defined]
    return cls


class _OldPaths(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MODULES else None

    def exec_module(self, module: ModuleType) -> None:
        moved = vars(import_module(MODULES[module.__name__]))
        names = {name: value for name, value in moved.items() if not name.startswith("__")}
        module.__doc__ = moved["__doc__"]
        vars(module).update(names, __getattr__=forwarding(module.__name__))


sys.meta_path.append(_OldPaths())
