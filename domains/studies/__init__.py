"""Both papers' experiments. Each module is a script with a `run` function that gives a `Study`."""

from domains.studies.result import Claim, Study, means

__all__ = ["Claim", "Study", "means"]
