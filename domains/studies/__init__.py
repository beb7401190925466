"""Both papers' experiments. Each study is a script whose `run` function gives a `Study`."""

from domains.studies.catalogue import run_study
from domains.studies.result import Claim, Study, means

__all__ = ["Claim", "Study", "means", "run_study"]
