"""Quinlan's C4.5 and C5.0 files: a .names file that describes the rows of the others."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import attrs
import numpy as np

from rulelearn.base import InputError, suggest
from rulelearn.io.decoding import read_text
from rulelearn.io.formats.c45_names import Names, content_lines, read_names, split
from rulelearn.io.formats.declared import WEIGHTS, Declaration, declared_cells, declared_table
from rulelearn.io.formats.formulas import Values, evaluate
from rulelearn.io.layout.raw import Cells, RawTable
from rulelearn.io.options import Options
from rulelearn.io.sources import Source, opened

_NOT_APPLICABLE = "N/A"  # a value of its own among unordered ones, and otherwise a gap


def sibling(source: Source, suffix: str) -> Path | None:
    """The file beside `source` that differs from it only in its ending."""
    if source.path is None:
        return None
    stem = source.path.with_name(Path(source.inner).stem or "_")
    paths = (Path(f"{stem}{end}") for end in (suffix, suffix.upper(), f"{suffix}.gz"))
    return next((path for path in paths if path.is_file()), None)


def sibling_text(source: Source, suffix: str, options: Options) -> tuple[str, str] | None:
    """The name and the text of the file with this ending, which may be `source` itself."""
    if source.suffix == suffix:
        return source.name, read_text(source, options)
    if path := sibling(source, suffix):
        with opened(path) as other:
            return other.name, read_text(other, options)
    return None


def is_c45(source: Source) -> bool:
    is_data = source.suffix in (".data", ".test", ".cases", ".costs")
    return source.suffix == ".names" or (is_data and sibling(source, ".names") is not None)


def read_c45(source: Source, options: Options, known: Collection[str]) -> RawTable:
    described = sibling_text(source, ".names", options)
    data = sibling_text(source, ".data" if source.suffix == ".names" else source.suffix, options)
    if not described or not data:
        raise InputError(
            f"{source.name} needs a {'.data' if described else '.names'} file of the same name "
            f"beside it, to be read as C4.5"
        )
    names = read_names(*described)
    if source.suffix == ".costs":
        return _costs(*data, names)
    given = [one for at, one in enumerate(names.attributes) if at not in names.formulas]
    cells = declared_cells(data[0], given, list(_cases(data[1], len(given))), [_NOT_APPLICABLE])
    attributes, columns = _with_formulas(names, cells)
    for at, attribute in enumerate(attributes):
        if attribute.name == names.roles.target and names.thresholds:
            attributes[at] = Declaration(attribute.name, "categorical")
            columns[at] = _classes(data[0], cells.lines, columns[at], names)
        elif attribute.name == WEIGHTS == names.roles.weights and not options.reading:
            columns[at] = _weights(columns[at])
        elif attribute.ordered:
            columns[at] = np.where(columns[at] == _NOT_APPLICABLE, "?", columns[at])
    table = declared_table(data[0], attributes, Cells(cells.lines, columns))
    table.roles = names.roles
    return table


def _cases(text: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """A case may go on after a line that ends in a comma."""
    start, held = 0, list[str]()
    for number, line in content_lines(text):
        row = split(line if line.endswith("\\.") else line.removesuffix("."))
        if held and not held[-1] and len(held) + len(row) - 1 <= width:
            held = held[:-1] + row
            continue
        if held:
            yield start, held
        start, held = number, row
    if held:
        yield start, held


def _with_formulas(names: Names, cells: Cells) -> tuple[list[Declaration], list[np.ndarray]]:
    attributes, columns = list(names.attributes), list(cells.columns)
    earlier: dict[str, Callable[[], Values]] = {}
    for at, (attribute, declared) in enumerate(zip(names.attributes, names.types, strict=True)):
        if at not in names.formulas:
            earlier[attribute.name] = partial(Values.of, columns[at], declared)
            continue
        place, formula = names.formulas[at]
        try:
            values = evaluate(formula, earlier)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{place}: cannot work out {formula[:60]!r}: {error}") from None
        earlier[attribute.name] = partial(Values, *values)
        columns.insert(at, values.cells(len(cells)))
        if values.is_truth or values.numbers is None:
            attributes[at] = attrs.evolve(attribute, kind="categorical")
    return attributes, columns


def _classes(name: str, lines: np.ndarray, texts: np.ndarray, names: Names) -> np.ndarray:
    """The class of each value of a continuous target."""
    numbers = Values.of(texts, "continuous").numbers
    for at in np.flatnonzero(np.isnan(numbers) & (texts != "?") & (texts != _NOT_APPLICABLE))[:1]:
        raise InputError(f"{name}, line {lines[at]}: {texts[at]!r} is not a number; correct it")
    labels = np.array(_labels(names), dtype=object)[np.searchsorted(names.thresholds, numbers)]
    return np.where(np.isnan(numbers), "?", labels)


def _labels(names: Names) -> list[str]:
    target, cuts = names.roles.target, [f"{cut:.15g}" for cut in names.thresholds]
    if not cuts:
        return list(next(a for a in reversed(names.attributes) if a.name == target).values)
    between = [f"{low} < {target} <= {high}" for low, high in pairwise(cuts)]
    return [f"{target} <= {cuts[0]}", *between, f"{target} > {cuts[-1]}"]


def _weights(texts: np.ndarray) -> np.ndarray:
    """A weight that is unknown or not above 0 stands for the mean of the others."""
    numbers = Values.of(texts, "continuous").numbers
    usual = numbers[numbers > 0].mean() if (numbers > 0).any() else 1
    return np.where((numbers <= 0) | (texts == "?") | (texts == _NOT_APPLICABLE), str(usual), texts)


def _costs(name: str, text: str, names: Names) -> RawTable:
    """A line is `predicted, true: cost`. Any other error costs 1."""
    classes = _labels(names)
    costs = {(one, true): (0, str(int(one != true))) for true in classes for one in classes}
    for number, line in content_lines(text):
        pair, _, cost = line.removesuffix(".").rpartition(":")
        if len(labels := split(pair)) != 2:
            raise InputError(
                f"{name}, line {number}: expected `predicted class, true class: cost`, "
                f"but found {line[:60]!r}"
            )
        for label in (label for label in labels if label not in classes):
            hint = suggest(label, classes)
            raise InputError(f"{name}, line {number}: {label!r} is no class; {hint}")
        costs[labels[0], labels[1]] = number, cost.strip()
    rows = [[*pair, cost] for pair, (_, cost) in costs.items()]
    cells = Cells.of_rows([number for number, _ in costs.values()], rows, 3)
    return RawTable(name, ["predicted", "true", "cost"], [cells], decimal_point={2})
