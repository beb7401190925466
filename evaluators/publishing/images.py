"""Saving a figure: embedded TrueType, the same bytes each time, and its provenance inside."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from evaluators.publishing.fonts import add_fallbacks, no_glyph_warnings
from evaluators.publishing.provenance import Provenance
from rulelearn.base import InputError, StrPath, replacing

FORMATS = ("png", "svg", "pdf")
_SETTINGS: Any = {"pdf.fonttype": 42, "ps.fonttype": 42, "svg.hashsalt": "rulelearn"}
# For each format, the field that holds the provenance and the one that would hold the time.
_FIELDS = {
    "pdf": ("Subject", "CreationDate"),
    "svg": ("Description", "Date"),
    "png": ("Description", "Creation Time"),
}


class PaperFigure(Figure):
    """A matplotlib figure whose `savefig` writes a file that is fit for a journal."""

    provenance: Provenance | None = None

    def savefig(self, fname: Any, **options: Any) -> None:
        if not isinstance(fname, str | os.PathLike):
            return _write(self, fname, self.provenance, options)
        if not (kind := options.get("format") or Path(fname).suffix[1:]):
            kind = matplotlib.rcParams["savefig.format"]
            fname = f"{os.fspath(fname).rstrip('.')}.{kind}"
        with replacing(fname) as file:
            return _write(self, file, self.provenance, options | {"format": kind})


def image_format(path: StrPath) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"cannot draw to {path}: name a .png, .svg or .pdf file")
    return kind


def save(figure: Figure, path: StrPath, provenance: Provenance | None = None) -> None:
    """Save any figure, a user's too, as a `PaperFigure` saves itself."""
    options = {"format": image_format(path), "dpi": 150}
    with replacing(path) as file:
        _write(figure, file, provenance or getattr(figure, "provenance", None), options)


def _write(figure: Figure, file: Any, record: Provenance | None, options: dict[str, Any]) -> None:
    kind = (options.get("format") or matplotlib.rcParams["savefig.format"]).lower()
    if kind in _FIELDS:
        about, time = _FIELDS[kind]
        ours = {time: None} | ({about: json.dumps(record.as_dict())} if record else {})
        options = options | {"metadata": ours | (options.get("metadata") or {})}
    add_fallbacks(figure)
    with matplotlib.rc_context(_SETTINGS), no_glyph_warnings(), _laid_out_afresh(figure):
        Figure.savefig(figure, file, **options)


@contextmanager
def _laid_out_afresh(figure: Figure) -> Iterator[None]:
    """Constrained layout starts from where it last ended, so a second file would differ."""
    places = [(axes, axes.get_position(original=True)) for axes in figure.axes]
    try:
        yield
    finally:
        for axes, place in places:
            in_layout = axes.get_in_layout()
            axes.set_position(place)
            axes.set_in_layout(in_layout)
