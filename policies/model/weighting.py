"""The sentences that say how a model's rows were weighted."""

from collections.abc import Iterable

from policies.model.fitted import Fitted
from rulelearn.base import quoted
from rulelearn.data import Sampling
from rulelearn.data.weights import REPEATS

_MOST = 4  # classes whose shares are spelled out


def shares_in_words(shares: Iterable[tuple[object, float]]) -> str:
    """
    >>> shares_in_words([("fraud", 0.02), ("ok", 0.98)])
    '2% fraud, 98% ok'
    """
    parts = [f"{percent(share)} {quoted(label)}" for label, share in shares]
    return ", ".join(parts[:_MOST]) + f" and {len(parts) - _MOST} more" * (len(parts) > _MOST)


def percent(share: float) -> str:
    """To three digits of the share or of its complement, whichever is less."""
    rest = float(f"{100 * min(share, 1 - share):.3g}")
    return f"{rest if share < 0.5 else 100 - rest:.10f}".rstrip("0").rstrip(".") + "%"


def weighting_lines(fitted: Fitted) -> list[str]:
    """How the rows of a model's figures were weighted; and its training rows, if those differ."""
    own, shown = fitted.sampling, fitted.training.sampling if fitted.training else None
    earlier = [f"The {own.rows:,} training rows {_how(own)}."] if own and own != shown else []
    if earlier and fitted.training and not shown:
        return [*earlier, "The counts here are of rows taken as they come."]
    return [*earlier, *weighting_in_words(shown, "rows measured" if earlier else "rows")]


def weighting_in_words(sampling: Sampling | None, rows: str = "rows") -> list[str]:
    """How the rows were weighted and what that means for counts, a sentence each; or nothing."""
    if sampling is None:
        return []
    counts = f"Counts, shares and totals are of {weighted(sampling)}cases, not of rows."
    return [f"The {sampling.rows:,} {rows} {_how(sampling)}.", counts]


def _how(sampling: Sampling) -> str:
    column = sampling.column
    source = "their weights" if column is None else f"the column {quoted(column)}"
    how = []
    if sampling.weights_as == REPEATS:
        cases = sum(one.cases for one in sampling.classes)
        how.append(f"stand for {cases:,.0f} cases, as counted by {source}")
    elif sampling.weights_as:
        how.append(f"count in proportion to {source}")
    if stated := [one for one in sampling.classes if one.stated]:
        wanted = shares_in_words((one.label, one.share) for one in stated)
        found = shares_in_words((one.label, one.in_table) for one in stated)
        how.append(f"are weighted to a prevalence of {wanted}; the table has {found}")
    return ", and ".join(how)


def weighted(sampling: Sampling | None) -> str:
    """The word to put before "cases", with its space, unless they are observed cases."""
    return "" if sampling is None or sampling.counts_cases else "weighted "
