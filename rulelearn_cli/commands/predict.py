"""rulelearn predict"""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import attrs
import numpy as np
import pandas as pd

from policies.estimator.terms import warn_of_blanks
from policies.model import storage
from policies.model.allocating import Prospects, allocated, checked_places
from policies.model.explaining import grounds, reasons
from policies.model.fitted import Fitted
from policies.model.inputs import as_cases, as_labels
from rulelearn.base import Codes, quoted, replacing, warn
from rulelearn.io import read_written_chunks, write_csv
from rulelearn_cli.arguments import tables
from rulelearn_cli.arguments.outputs import check_outputs
from rulelearn_cli.arguments.rates import places
from rulelearn_cli.flags import PredictFlags
from rulelearn_cli.output import figure, note

_NO_PLACE, _NOT_CHEAPEST = "has no place left", "is not the cheapest by expected cost"


@attrs.frozen(eq=False)
class _Chunk:
    """Some rows as they were `written`, their actions, and the `others` of the added columns."""

    written: pd.DataFrame
    actions: Codes
    others: dict[str, Any]
    prospects: Prospects | None


def run(flags: PredictFlags) -> None:
    check_outputs(flags)
    fitted = storage.load(flags.model)
    chunks: Iterable[_Chunk] = _decided(fitted, flags)
    if flags.capacity:
        checked_places(fitted, places(flags.capacity, 0))  # before a long read
        chunks = list(_within(flags.capacity, fitted, list(chunks)))
    with replacing(flags.output or "-") as file:
        for number, chunk in enumerate(chunks):
            answers = {"prediction": as_labels(fitted.actions, used=chunk.actions), **chunk.others}
            added = pd.DataFrame(answers, index=chunk.written.index)
            kept = chunk.written.rename(columns={name: f"{name} (input)" for name in added})
            write_csv(pd.concat([kept, added], axis=1), file, header=number == 0)


def _decided(fitted: Fitted, flags: PredictFlags) -> Iterator[_Chunk]:
    rows, options = tables.chunk_rows(fitted), tables.reading_options(flags)
    chunks = read_written_chunks(flags.data, rows=rows, reading=fitted.file_reading, **options)
    warned: set[str] = set()
    empty, count, blank = fitted.needed, 0, 0
    for chunk, written in chunks:
        with _warning_once(warned):
            cases = as_cases(fitted, chunk)
            warn_of_blanks(fitted, cases)
            others = grounds(fitted, cases)
            if fitted.rule_set and not any(fitted.rule_set.names):
                del others["rule_name"]
            if flags.explain:
                others["reason"] = reasons(fitted, cases)
            if flags.proba:
                shares = zip(fitted.sorted_classes, fitted.proba(cases).T, strict=True)
                others |= {f"p({label})": share for label, share in shares}
            prospects = Prospects.of_table(fitted, chunk, cases) if flags.capacity else None
        empty, count = tables.empty_columns(chunk, empty), count + len(chunk)
        blank += _blank_rows(written)
        yield _Chunk(written, fitted.model.predict(cases), others, prospects)
    tables.warn_of_empty(empty, count, flags.data)
    if blank:
        warn(f"{flags.data} has no value at all in {blank:,} of its rows; each was still decided")


def _blank_rows(written: pd.DataFrame) -> int:
    cells = written.to_numpy()
    return int((cells[cells[:, 0] == ""] == "").all(axis=1).sum())


def _within(capacity: list[str], fitted: Fitted, chunks: list[_Chunk]) -> Iterator[_Chunk]:
    """The places are shared out over the whole file, so all of it is held."""
    ends = np.cumsum([len(chunk.actions) for chunk in chunks])
    given = checked_places(fitted, places(capacity, int(ends[-1])))
    found = allocated(fitted, Prospects.joined([c.prospects for c in chunks if c.prospects]), given)
    for one in found.usage:
        more = figure(round(one.worth, 9)) if one.worth else "nothing"
        note(
            f"{quoted(one.action)}: {one.filled:,} of {one.places:,} places filled, expected to "
            f"save {figure(round(one.saved, 6))} in all. One more place would save {more}."
        )
    names = np.array(list(map(quoted, fitted.actions)), dtype=object)
    full = {one.action for one in found.usage if one.filled == one.places}
    why = np.where([action in full for action in fitted.actions], _NO_PLACE, _NOT_CHEAPEST)
    parts = (np.split(column, ends[:-1]) for column in (found.actions, found.savings))
    for chunk, actions, savings in zip(chunks, *parts, strict=True):
        others = {"saving": savings, **chunk.others}
        if "reason" in others:
            moved = ("; but " + names + " " + why + ", so ")[chunk.actions] + names[actions]
            others["reason"] = others["reason"] + np.where(actions == chunk.actions, "", moved)
        yield attrs.evolve(chunk, actions=actions, others=others)


@contextmanager
def _warning_once(warned: set[str]) -> Iterator[None]:
    """Each chunk may have new values in the same column. Those of the first stand for all."""
    with warnings.catch_warnings(record=True) as caught:
        yield
    for warning in caught:
        topic = getattr(warning.message, "column", str(warning.message))
        if topic not in warned:
            warned.add(topic)
            warnings.warn(warning.message, stacklevel=1)
