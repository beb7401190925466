"""Simulated tables that stand in for the papers' private data."""

from numbers import Integral

from rulelearn import InputError


def check_whole(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
