"""The studies by name."""

import inspect
from importlib import import_module
from types import ModuleType
from typing import Any

from domains.studies.result import Study
from rulelearn import InputError
from rulelearn.base import suggest

SCRIPTS = {
    "mushroom": "provost.mushroom",
    "breast-cancer": "provost.breast_cancer",
    "dispatch": "provost.dispatch",
    "loop-or-once": "provost.loop_or_once",
    "yang-methods": "yang.methods",
    "yang-missing": "yang.missing",
    "yang-test-cost": "yang.prices",
    "yang-rivals": "yang.rivals",
    "yang-batch": "yang.batch",
    "insurance": "yang.insurance",
}
NAMES = tuple(SCRIPTS)


def script(name: str) -> ModuleType:
    if name not in NAMES:
        raise InputError(f"there is no study {name!r}; {suggest(name, NAMES)}")
    return import_module(f"domains.studies.{SCRIPTS[name]}")


def summary(name: str) -> str:
    return (script(name).__doc__ or "").partition("\n")[0]


def takes_table(name: str) -> bool:
    return "table" in inspect.signature(script(name).run).parameters


def run_study(name: str, **options: Any) -> Study:
    """Run a study with its `repeats`, `seed` and `data_dir`, and for some a user's `table`."""
    if "table" in options and not takes_table(name):
        raise InputError(f"{name} runs on its paper's data; only dispatch and insurance take yours")
    return script(name).run(**options)
