"""Record what users can write against, and store with, the code as it stands.

Run `python -m tests.released.make COMMIT` at a release. It never overwrites a folder.
"""

import sys
from pathlib import Path

from tests.released import interface, stored
from tests.released.make import models, names, pickles


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    release = Path(__file__).parents[1] / sys.argv[1]
    release.mkdir()
    write_lines(release / "names.txt", map(interface.line, names.released()))
    write_lines(release / "flags.txt", interface.flags())
    models.write(release)
    pickles.write(release)
    stored.resume(release, release / "checkpoint.jsonl")
