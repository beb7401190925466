"""python -m benchmarks [SUITE ...] --data-dir DIR"""

import argparse
import os
import sys
from pathlib import Path

from benchmarks import peers, report
from benchmarks.runner import ROOT, RunError, Runner
from benchmarks.suites import (
    capacity,
    errors,
    fit_time,
    gaps,
    loops,
    multiclass,
    priced,
    reading,
    scaling,
    scorecard_time,
    scorecards,
    size,
    speed,
    trust,
    turney,
    wide,
    wide_loops,
    yang,
)
from rulelearn import InputError
from rulelearn.base import suggest

SUITES = {
    "errors": errors,
    "multiclass": multiclass,
    "wide": wide,
    "size": size,
    "trust": trust,
    "scorecards": scorecards,
    "gaps": gaps,
    "capacity": capacity,
    "wide-loops": wide_loops,
    "loops": loops,
    "tests": turney,
    "priced": priced,
    "yang": yang,
    "speed": speed,
    "fit-time": fit_time,
    "scorecard-time": scorecard_time,
    "scaling": scaling,
    "reading": reading,
}
PAGE = ROOT / "docs" / "reference" / "benchmarks.md"


def _arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Run peers beside this project, and rewrite docs/reference/benchmarks.md.",
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)}; all by default")
    add("--data-dir", type=Path, metavar="DIR", help="holds reference/, suite/ and priced/")
    add("--only", action="append", default=[], metavar="SET", help="repeatable; implies --print")
    add("--print", action="store_true", help="print the tables and leave the page alone")
    add("--fresh", action="store_true", help="rerun learners whose cost results are cached")
    add("--jobs", type=int, default=1, metavar="N", help="processes for costs; times take one")
    add(
        "--cache-dir",
        type=Path,
        default=cache / "rulelearn-benchmarks",
        metavar="DIR",
        help="for the peers' environments, and results; default %(default)s",
    )
    args = parser.parse_args()
    if args.jobs < 1:
        parser.error("--jobs must be at least 1")
    args.suites = args.suites or list(SUITES)
    for name in args.suites:
        if name not in SUITES:
            parser.error(f"there is no suite {name!r}; {suggest(name, SUITES)}")
    sets = dict.fromkeys(each for name in args.suites for each in SUITES[name].SETS)
    for name in args.only:
        if name not in sets:
            parser.error(f"these suites have no set {name!r}; {suggest(name, sets)}")
    return args


def _section(name: str, runner: Runner) -> str:
    suite = SUITES[name]
    versions = ", ".join(dict.fromkeys(map(peers.version, suite.PEERS)))
    footer = f"Measured by `python -m benchmarks {name}` on one thread of: {report.hardware()}."
    return f"{suite.run(runner)}\n\n{footer}" + (f" Peers: {versions}." if versions else "")


def main() -> int:
    """A suite that fails keeps its old tables, the others go on, and the exit status is 1."""
    args = _arguments()
    runner = Runner(
        data_dir=args.data_dir,
        cache_dir=args.cache_dir.resolve(),
        fresh=args.fresh,
        only=tuple(args.only),
        jobs=args.jobs,
        images=None if args.print or args.only else ROOT / "docs" / "images",
    )
    status = 0
    for name in (name for name in args.suites if runner.chosen(SUITES[name].SETS)):
        try:
            text = _section(name, runner)
            print(f"## {name}\n\n{text}\n", flush=True)
            if not (args.print or args.only):
                report.rewrite(PAGE, name, text)
        except (InputError, RunError) as error:
            print(f"{name}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
