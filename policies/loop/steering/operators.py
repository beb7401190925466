"""Bias operators: each turns a bias into a neighbouring one, or None where it does not apply.

`STANDARD` lists those that `HillClimb` uses unless told otherwise. `CHOICES` lists those that
change the default and the pruning.
"""

from collections.abc import Callable

import attrs

from rulelearn import Bias
from rulelearn.base import Label, checks

Operator = Callable[[Bias], Bias | None]
_WIDEST = 1000  # doubling stops here, or chance gains could make each step twice as slow


def halve_positive(bias: Bias) -> Bias:
    """Accept rules that cover half as much of their class.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> halve_positive(Bias()).min_positive
    0.025
    """
    return bias.adjusted("min_positive", lambda share: share / 2)


def double_positive(bias: Bias) -> Bias:
    """Demand that rules cover twice as much of their class.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> double_positive(Bias()).min_positive
    0.1
    """
    return bias.adjusted("min_positive", lambda share: share * 2)


def halve_negative(bias: Bias) -> Bias:
    """Allow half as many of the other classes' cases.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> halve_negative(Bias()).max_negative
    0.05
    """
    return bias.adjusted("max_negative", lambda share: share / 2)


def double_negative(bias: Bias) -> Bias:
    """Allow twice as many of the other classes' cases.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> double_negative(Bias()).max_negative
    0.2
    """
    return bias.adjusted("max_negative", lambda share: share * 2)


def forbid_negatives(bias: Bias) -> Bias:
    """Allow none of the other classes' cases, which halving only approaches.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> forbid_negatives(Bias()).max_negative
    0.0
    """
    return bias.adjusted("max_negative", lambda share: 0.0)


def halve_doubt(bias: Bias) -> Bias:
    """Demand more certainty: halve its distance from 1.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> halve_doubt(Bias()).min_certainty
    0.925
    """
    return bias.adjusted("min_certainty", lambda least: 1 - (1 - least) / 2)


def double_doubt(bias: Bias) -> Bias:
    """Demand less certainty: double its distance from 1.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> double_doubt(Bias()).min_certainty
    0.7
    """
    return bias.adjusted("min_certainty", lambda least: 1 - (1 - least) * 2)


def halve_beam(bias: Bias) -> Bias:
    """Halve the beam, down to 1.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> halve_beam(Bias()).beam_width
    25
    """
    return attrs.evolve(bias, beam_width=max(1, bias.beam_width // 2))


def double_beam(bias: Bias) -> Bias:
    """Double the beam, up to 1,000.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> double_beam(Bias()).beam_width
    100
    """
    return attrs.evolve(bias, beam_width=max(min(2 * bias.beam_width, _WIDEST), bias.beam_width))


def drop_condition(bias: Bias) -> Bias:
    """Allow one condition fewer in a rule, down to 1.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> drop_condition(Bias()).max_conditions
    4
    """
    return attrs.evolve(bias, max_conditions=max(1, bias.max_conditions - 1))


def add_condition(bias: Bias) -> Bias:
    """Allow one condition more in a rule.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> add_condition(Bias()).max_conditions
    6
    """
    return attrs.evolve(bias, max_conditions=bias.max_conditions + 1)


def keep_every_rule(bias: Bias) -> Bias:
    """Keep each minimal rule, whether or not it covers a new case.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> keep_every_rule(Bias()).min_new
    0
    """
    return attrs.evolve(bias, min_new=0)


def halve_pessimism(bias: Bias) -> Bias | None:
    """Let pessimistic pruning keep rules that gain half as much.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> halve_pessimism(Bias(pessimism=1)).pessimism
    0.5
    """
    return attrs.evolve(bias, pessimism=bias.pessimism / 2) if bias.pessimism else None


def double_pessimism(bias: Bias) -> Bias | None:
    """Make pessimistic pruning demand twice the gain.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> double_pessimism(Bias(pessimism=1)).pessimism
    2
    """
    return attrs.evolve(bias, pessimism=2 * bias.pessimism) if bias.pessimism else None


def double_spares(bias: Bias) -> Bias | None:
    """Keep twice as many spare warnings, if the bias keeps any.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> double_spares(Bias(spares=4)).spares
    8
    """
    return attrs.evolve(bias, spares=2 * bias.spares) if bias.spares else None


@attrs.frozen
class ScaleCoverage:
    """Multiply the share of one class that each of its rules must cover.

    Parameters
    ----------
    label
        The class.
    factor
        What to multiply its `min_positive` by.

    Examples
    --------
    >>> bias = ScaleCoverage("edible", 4)(Bias())
    >>> bias.limit("min_positive", "edible"), bias.limit("min_positive", "poisonous")
    (0.2, 0.05)
    """

    label: Label
    factor: float = attrs.field(validator=checks.number(0))

    def __call__(self, bias: Bias) -> Bias:
        return bias.adjusted("min_positive", lambda share: share * self.factor, self.label)


def switch_pruning(bias: Bias) -> Bias:
    """Swap redundant pruning for non-redundant, and any other for redundant.

    Parameters
    ----------
    bias
        The bias to change.

    Examples
    --------
    >>> switch_pruning(Bias()).pruning
    'redundant'
    """
    other = "non-redundant" if bias.pruning == "redundant" else "redundant"
    return attrs.evolve(bias, pruning=other)


@attrs.frozen
class UseDefault:
    """Change how the default is chosen.

    Parameters
    ----------
    default
        `"most-frequent"`, `"cheapest"`, `"best"`, or a class or action.

    Examples
    --------
    >>> UseDefault("cheapest")(Bias()).default
    'cheapest'
    """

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
    halve_pessimism,
    double_pessimism,
    double_spares,
)
CHOICES: tuple[Operator, ...] = (
    UseDefault("most-frequent"),
    UseDefault("cheapest"),
    UseDefault("best"),
    switch_pruning,
)
