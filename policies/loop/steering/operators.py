"""Bias operators: each turns a bias into a neighbouring one, or None where it does not apply."""

from collections.abc import Callable

import attrs

from rulelearn import Bias
from rulelearn.base import Label, checks

Operator = Callable[[Bias], Bias | None]
_WIDEST = 1000  # doubling stops here, or chance gains could make each step twice as slow


def halve_positive(bias: Bias) -> Bias:
    return bias.adjusted("min_positive", lambda share: share / 2)


def double_positive(bias: Bias) -> Bias:
    return bias.adjusted("min_positive", lambda share: share * 2)


def halve_negative(bias: Bias) -> Bias:
    return bias.adjusted("max_negative", lambda share: share / 2)


def double_negative(bias: Bias) -> Bias:
    return bias.adjusted("max_negative", lambda share: share * 2)


def forbid_negatives(bias: Bias) -> Bias:
    """The limit that halving only approaches."""
    return bias.adjusted("max_negative", lambda share: 0.0)


def halve_doubt(bias: Bias) -> Bias:
    """Demand more certainty: 0.8 becomes 0.9."""
    return bias.adjusted("min_certainty", lambda least: 1 - (1 - least) / 2)


def double_doubt(bias: Bias) -> Bias:
    return bias.adjusted("min_certainty", lambda least: 1 - (1 - least) * 2)


def halve_beam(bias: Bias) -> Bias:
    return attrs.evolve(bias, beam_width=max(1, bias.beam_width // 2))


def double_beam(bias: Bias) -> Bias:
    return attrs.evolve(bias, beam_width=max(min(2 * bias.beam_width, _WIDEST), bias.beam_width))


def drop_condition(bias: Bias) -> Bias:
    return attrs.evolve(bias, max_conditions=max(1, bias.max_conditions - 1))


def add_condition(bias: Bias) -> Bias:
    return attrs.evolve(bias, max_conditions=bias.max_conditions + 1)


def keep_every_rule(bias: Bias) -> Bias:
    """Keep each minimal rule, whether or not it covers a new case."""
    return attrs.evolve(bias, min_new=0)


@attrs.frozen
class ScaleCoverage:
    """Multiply the share of one class that each of its rules must cover."""

    label: Label
    factor: float = attrs.field(validator=checks.number(0))

    def __call__(self, bias: Bias) -> Bias:
        return bias.adjusted("min_positive", lambda share: share * self.factor, self.label)


def switch_pruning(bias: Bias) -> Bias:
    """Redundant pruning for non-redundant, and back."""
    other = "non-redundant" if bias.pruning == "redundant" else "redundant"
    return attrs.evolve(bias, pruning=other)


@attrs.frozen
class UseDefault:
    """Change the default to "most-frequent", "cheapest", "best", or a class or action."""

    default: Label

    def __call__(self, bias: Bias) -> Bias:
        return attrs.evolve(bias, default=self.default)


STANDARD: tuple[Operator, ...] = (
    halve_positive,
    double_positive,
    halve_negative,
    double_negative,
    forbid_negatives,
    halve_doubt,
    double_doubt,
    halve_beam,
    double_beam,
    drop_condition,
    add_condition,
)
CHOICES: tuple[Operator, ...] = (
    UseDefault("most-frequent"),
    UseDefault("cheapest"),
    UseDefault("best"),
    switch_pruning,
)
