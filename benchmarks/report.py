"""Markdown tables, and their places between markers in the docs page."""

import os
import platform
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from rulelearn import InputError
from rulelearn.base import write_text


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([str(cell).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def figure(value: float) -> str:
    """Three significant digits, never in exponent form."""
    if value == 0 or abs(value) >= 99.95:
        return f"{value:,.0f}"
    exponent = int(f"{value:.2e}".partition("e")[2])
    return f"{value:.{2 - exponent}f}"


def cost_ratio(ratio: float) -> str:
    """Ours over theirs, with the outcome in a word. Equal to two decimals is a tie."""
    shown = round(ratio, 2)
    return f"{shown:.2f} " + ("win" if shown < 1 else "tie" if shown == 1 else "**loss**")


def speed_ratio(ours: float, theirs: float) -> str:
    """From two times."""
    if ours <= theirs:
        return f"{figure(theirs / ours)}x faster"
    return f"**{figure(ours / theirs)}x slower**"


def ratio_summary(subject: str, ratios: Mapping[str, float]) -> str:
    worst = max(ratios, key=ratios.__getitem__)
    losses = sum(round(ratio, 2) > 1 for ratio in ratios.values())
    return (
        f"{subject}: mean ratio {fmean(ratios.values()):.3f}, highest {ratios[worst]:.3f} "
        f"({worst}), a loss on {losses} of {len(ratios)}."
    )


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB, "
        f"{platform.system()}, Python {platform.python_version()}"
    )


def rewrite(page: Path, suite: str, text: str) -> None:
    """Put `text` between the suite's markers, and leave the rest of the page alone."""
    start, end = f"<!-- {suite}: start -->", f"<!-- {suite}: end -->"
    before, _, rest = page.read_text(encoding="utf-8").partition(start)
    _, found, after = rest.partition(end)
    if not found:
        raise InputError(f"{page} has no place for the tables: add the lines {start} and {end}")
    write_text(page, f"{before}{start}\n\n{text}\n\n{end}{after}")
