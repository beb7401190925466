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
    """The module that holds a study's source and its `run` function."""
    if name not in NAMES:
        raise InputError(f"there is no study {name!r}; {suggest(name, NAMES)}")
    return import_module(f"domains.studies.{SCRIPTS[name]}")


def summary(name: str) -> str:
    """A study's description in one line."""
    return (script(name).__doc__ or "").partition("\n")[0]


def check_takes_table(name: str) -> None:
    """Refuse a study that cannot run on the user's own table."""
    if "table" not in inspect.signature(script(name).run).parameters:
        raise InputError(f"{name} runs on its paper's data; only dispatch and insurance take yours")


def run_study(name: str, **options: Any) -> Study:
    """Rerun an experiment of Provost (1994) or Yang et al. (2006).

    Parameters
    ----------
    name : str
        Provost's are `mushroom`, `breast-cancer`, `dispatch` and `loop-or-once`. Yang's are
        `yang-methods`, `yang-missing`, `yang-test-cost`, `yang-rivals`, `yang-batch` and
        `insurance`. `dispatch` and `insurance` run on simulated data, and so does one of the five
        sets of `loop-or-once`.
    **options
        - `repeats` (int): how many times to draw new splits. Each study has its own default.
        - `seed` (int, default 0): the same seed gives the same results.
        - `data_dir` (str or path): a folder with your own copies of the data, as for `load`.
        - `table` (`Domain`): your own data, for `dispatch` and `insurance` only.

    Returns
    -------
    Study
        The results, the paper's claims with a verdict on each, and the figures.

    Raises
    ------
    InputError
        If the name is unknown, or the study takes no `table`.

    Examples
    --------
    >>> study = run_study("breast-cancer", repeats=1)
    >>> study.rows[["setting", "paper_accuracy"]]
           setting  paper_accuracy
    0     accuracy           0.703
    1  risk-averse           0.445
    >>> study.claims[0].text
    'a penalty on risky errors trades accuracy for safety'
    """
    if "table" in options:
        check_takes_table(name)
    return script(name).run(**options)
