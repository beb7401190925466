"""Text that is safe to show on a terminal."""

import json


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that a terminal cannot act on them."""
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def printable_lines(text: str) -> str:
    return "\n".join(line if line.isprintable() else printable(line) for line in text.split("\n"))
