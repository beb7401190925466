"""All the checks of new rows against training, held together to one false alarm in twenty."""

import math
import shlex
from collections.abc import Iterator
from typing import Any

import attrs

from policies.drift.columns import column_checks, share_check, unseen_check
from policies.drift.reference import Reference
from policies.drift.result import Check, Drift
from policies.drift.significance import LEVEL, Counts, choice_of, discount
from policies.drift.tally import Tally, Weigher, chunks_of
from policies.model.fitted import Fitted
from policies.model.profile.columns import attribute_of
from policies.model.profile.parts import parts_of
from rulelearn import InputError
from rulelearn.base import as_text, checks, listing
from rulelearn.base.percents import rough

_FEW = 30  # new rows below which only a gross change can show


def find_drift(
    fitted: Fitted,
    X: Any,
    min_psi: float = 0.0,
    weight_column: str | None = None,
    weights_as: str | None = None,
) -> Drift:
    """Compare a table, or its chunks, with what the model keeps of its training rows."""
    if not checks.is_number(min_psi) or not min_psi >= 0:
        raise InputError(f"the least PSI must be a number of at least 0, not {min_psi!r}")
    tally = Tally(fitted, reference := Reference.of(fitted), Weigher(weight_column, weights_as))
    for chunk in chunks_of(X):
        tally.add(chunk)
    if not tally.rows:
        raise InputError("the table has no rows to compare with training")
    if not tally.total:
        raise InputError("the weights are all zero; at least one must be above zero")
    found = _judged([list(_columns(tally)), list(_parts(tally)), list(_actions(tally))], min_psi)
    if all(check.p_value is None for check in found):
        raise InputError(
            " ".join(["there is nothing to compare these rows with.", *reference.notes])
        )
    notes = *_notes(tally, found, min_psi), *reference.notes
    return Drift(tally.rows, reference.cases, tuple(found), notes)


def _judged(families: list[list[Check]], min_psi: float) -> list[Check]:
    """The families share the level 3:2:1, and the checks of each share its part equally."""
    sizes = [sum(check.p_value is not None for check in family) for family in families]
    weights = [weight * bool(size) for weight, size in zip((3, 2, 1), sizes, strict=True)]
    judged = []
    for family, size, weight in zip(families, sizes, weights, strict=True):
        for check in family:
            if check.p_value is not None:
                p = min(check.p_value * size * sum(weights) / weight, 1.0)
                check = attrs.evolve(check, p_value=p, moved=p <= LEVEL and check.psi >= min_psi)
            judged.append(check)
    return judged


def _columns(tally: Tally) -> Iterator[Check]:
    profile, schema = tally.reference.profile, tally.fitted.schema
    picked = math.log(max(len(schema) / max(len(tally.needed), 1), 1))
    units = profile.unit * discount(picked), tally.weigher.unit
    new = {name: [text for text, _ in met.most_common()] for name, met in tally.new.items()}
    for column in profile.columns:
        attribute, counts = attribute_of(schema, column.name), tally.columns[column.name]
        yield from column_checks(attribute, column, counts, units, new.get(column.name, ()))
    for name, (known, unseen) in tally.known.items():
        if known and name not in tally.columns:
            values, now = len(schema[name].values), Counts.of(unseen, known, units[1])
            yield unseen_check(name, values, profile.cases / profile.unit, now, new[name])


def _parts(tally: Tally) -> Iterator[Check]:
    profile, schema = tally.reference.profile, tally.fitted.schema
    parts = parts_of(tally.reference.parted)
    for part, then, now in zip(parts, profile.parts, tally.parts, strict=True):
        if then is not None and (then or part.kind != "question"):
            units = profile.unit * discount(choice_of(part.conditions, schema)), tally.weigher.unit
            name, totals = f"{part.kind} {part.number}", (profile.cases, tally.total)
            yield share_check(part.kind, name, part.text, (then, now), totals, units)


def _actions(tally: Tally) -> Iterator[Check]:
    profile, choice = tally.reference.profile, _whole_choice(tally.fitted)
    units, totals = (
        (profile.unit * discount(choice or 0), tally.weigher.unit),
        (sum(profile.actions), tally.total),
    )
    for action, *hits in zip(tally.fitted.actions, profile.actions, tally.actions, strict=False):
        check = share_check("action", as_text(action), "", hits, totals, units)
        yield attrs.evolve(check, p_value=None) if choice is None else check


def _whole_choice(fitted: Fitted) -> float | None:
    """The nats of choice in the whole model. None if it may simply have memorised its rows."""
    if fitted.card:
        tests = [test for line in fitted.card.lines for test in line.conditions]
    elif fitted.rule_set:
        tests = list({test for rule in fitted.rule_set.rules for test in rule.conditions})
    else:
        return getattr(fitted.model, "n_parameters", None)
    return choice_of(sorted(tests, key=lambda test: test.key), fitted.schema)


def _notes(tally: Tally, found: list[Check], min_psi: float) -> Iterator[str]:
    fitted, moved = tally.fitted, {(c.kind, c.name) for c in found if c.moved}
    trifles = [c for c in found if c.p_value is not None and c.p_value <= LEVEL and not c.moved]
    for check in found:
        if check.kind == "new values" and check.now > check.then and not check.moved:
            why = "" if check in trifles else ", which chance may explain"
            yield f"{check.name} is {check.detail} in {rough(check.now)} of its values{why}."
    blank = [name for name, filled in tally.filled.items() if not filled]
    if blank := [name for name in blank if ("gaps", name) not in moved]:
        yield f"The table has nothing but gaps in {listing(blank)}, which the model tests."
    if trifles:
        count = f"{len(trifles):,} of the checks found a change"
        yield f"{count} with a PSI under {min_psi:g}, which was not counted."
    priced = {price.attribute for price in fitted.costs.tests}
    gaps = [c.name for c in found if c.moved and c.kind == "gaps" and c.now > c.then]
    if unbought := [name for name in gaps if name in priced]:
        yield f"A test that was not bought counts as a gap, which may explain {listing(unbought)}."
    if (fit := fitted.sampling) and fit.weights_as and tally.weigher.column is None:
        flag = f"--weights {shlex.quote(fit.column or 'COL')}"
        yield f"The model was fitted with weights, but here each row counts once ({flag})."
    if any(check.p_value is None for check in found):
        yield (
            "The decisions' shares are listed but not judged: the model has no `n_parameters`, so "
            "nothing tells how closely it follows its own training rows."
        )
    if not tally.needed:
        yield "The model tests no column, so no change in the data can reach it."
    elif tally.total < _FEW * tally.weigher.unit and not moved:
        yield "With so few rows, only a gross change could show."
