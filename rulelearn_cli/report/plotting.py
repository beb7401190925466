"""What the report's own plots share."""

import textwrap
from typing import Any

from rulelearn.base import printable

BLUE, GREY = "#1f5fa8", "#8a8f98"


def drawable(text: str, otherwise: str) -> str:
    """The text on one line, if the plot's font has all its characters."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    text, font = textwrap.shorten(printable(text), 80), get_font(findfont(FontProperties()))
    return text if all(font.get_char_index(ord(letter)) for letter in text) else otherwise


def tidy(axes: Any) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
