"""What a model tells of its training rows: its profile, or else what its other counts allow."""

import math
from collections.abc import Iterator
from fractions import Fraction

import attrs
import numpy as np

from evaluators import Model
from policies.model.fitted import Fitted
from policies.model.profile.columns import ColumnProfile
from policies.model.profile.parts import parts_of
from policies.model.profile.profile import Profile, actions_of
from policies.testcost.bayes.naive import NaiveBayes
from rulelearn.base import Floats, listing

FEWEST = 50  # the training rows to assume where a model does not tell


@attrs.frozen(eq=False)
class Reference:
    """A `profile` of the columns that the model tests, and of the parts of `parted`.

    `cases` is the number of training cases if that is known, and `notes` tell what is lacking.
    """

    profile: Profile
    parted: Model
    cases: float | None
    notes: tuple[str, ...]

    @classmethod
    def of(cls, fitted: Fitted) -> "Reference":
        if (profile := fitted.profile) is None:
            return _recovered(fitted)
        known, needed = {column.name: column for column in profile.columns}, fitted.needed
        profile = attrs.evolve(profile, columns=[known[name] for name in needed if name in known])
        notes = _profile_notes(fitted, profile, [name for name in needed if name not in known])
        return cls(profile, fitted.model, profile.cases, tuple(notes))


def _profile_notes(fitted: Fitted, profile: Profile, absent: list[str]) -> Iterator[str]:
    if fitted.was_edited and fitted.training:
        yield "The model was edited, so the rows given with the edit stand for its training rows."
    lacking = [f"the column {listing(absent)}"] * bool(absent)
    parts = zip(parts_of(fitted.model), profile.parts, strict=True)
    if lost := [part for part, count in parts if count is None]:
        lacking.append(f"{lost[0].kind} {listing(part.number for part in lost)}")
    if lacking := lacking + ["the decisions"] * (not profile.actions):
        yield (
            f"The model was edited without data, so it has no training shares for "
            f"{', nor for '.join(lacking)}. To check those too, give labelled rows with the edit."
        )
    if profile.unit != 1:
        yield (
            "The training shares are weighted, so new rows should be like the weighted population. "
            f"Those shares are trusted as far as {profile.cases / profile.unit:,.0f} rows would be."
        )


def _recovered(fitted: Fitted) -> Reference:
    rules, training, model = fitted.rule_set, fitted.training, fitted.model
    decided = [sum(row) for row in rules.counts] if rules else []
    decided = [rule.decides for rule in training.rules] if training else decided
    cases = training.cases if training else sum(decided) or None
    parted = rules or model
    parts = decided or (training.card.covers if training and training.card else [])
    actions = actions_of(parted, decided)
    if training and training.card:
        actions = np.sum(training.card.confusion, axis=0).tolist()
    columns = list(_bayes_columns(model, fitted)) if isinstance(model, NaiveBayes) else []
    blank = [None] * len(parts_of(parted))
    profile = Profile(cases or FEWEST, 1, columns, parts or blank, actions)
    categorical = any(
        attribute.values for attribute in fitted.schema if attribute.name in fitted.needed
    )
    checked = {
        f"its {'lines' if fitted.card else 'rules'}' shares": parts,
        "its decisions": actions,
        "the shares in its tables": columns,
        "its known categories": categorical,
    }
    found = ", ".join(name for name, there in checked.items() if there)
    if training or fitted.was_edited:
        origin = "it is of format 1" + ", and was edited without data" * (not training)
        note = f"The model has no profile of its training rows: {origin}."
    else:
        note = "The model was made from tables, so it has no training rows."
    note += f" Only these were checked: {found}." * bool(found)
    note += f" They are trusted as far as {FEWEST} rows would be." * bool(found and not cases)
    note += " To check every tested column and its gaps, fit it on data."
    return Reference(profile, parted, cases, (note,))


def _bayes_columns(model: NaiveBayes, fitted: Fitted) -> Iterator[ColumnProfile]:
    """The counts behind each table of likelihoods, as far as they can be worked out."""
    for attribute, cuts, table in zip(fitted.schema, model.cuts, model.likelihoods, strict=True):
        if fitted.training:
            sizes = np.multiply(model.priors, fitted.training.cases)
            counts = sum(map(_unsmoothed, np.transpose(table), sizes))
        else:
            counts = FEWEST * np.array(table) @ model.priors
        if (cuts or attribute.values) and np.isfinite(counts).all():
            others = [0.0] * (not attribute.ordered)
            yield ColumnProfile(attribute.name, cuts, (), [*np.array(counts), *others], None)


def _unsmoothed(chances: Floats, size: float) -> Floats:
    """The whole counts that Laplace's rule turned into these chances, or NaN if that is in doubt.

    They are of `size` cases, less any gaps.
    """
    most = round(size) + len(chances)
    least = math.lcm(*(Fraction(p).limit_denominator(most).denominator for p in chances))
    counts = chances * (least if most / 2 < least <= most else most)
    whole = np.allclose(counts, counts.round(), rtol=0, atol=1e-7) and counts.all()
    return counts.round() - 1 if whole else np.full(len(chances), np.nan)
