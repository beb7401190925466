"""The studies by name."""

import inspect
from importlib import import_module
from types import ModuleType
from typing import Any

from domains.studies.result import Study
from rulelearn.errors import InputError, suggest

NAMES = (
    "mushroom",
    "breast-cancer",
    "dispatch",
    "loop-or-once",
    "yang-methods",
    "yang-missing",
    "yang-test-cost",
    "yang-rivals",
    "yang-batch",
    "insurance",
)


def script(name: str) -> ModuleType:
    if name not in NAMES:
        raise InputError(f"there is no study {name!r}; {suggest(name, NAMES)}")
    return import_module(f"domains.studies.{name.replace('-', '_')}")


def summary(name: str) -> str:
    return (script(name).__doc__ or "").partition("\n")[0]


def takes_table(name: str) -> bool:
    return "table" in inspect.signature(script(name).run).parameters


def run_study(name: str, **options: Any) -> Study:
    """Run a study with its `repeats`, `seed` and `data_dir`, and for some a user's `table`."""
    if "table" in options and not takes_table(name):
        raise InputError(f"{name} runs on its paper's data; only dispatch and insurance take yours")
    return script(name).run(**options)
