"""A program written against a release keeps working."""

import pkgutil
import subprocess
import sys

import pytest

from rulelearn import released
from tests.released import interface
from tests.released.stored import RELEASES

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def lines(path):
    return path.read_text().splitlines()


def test_there_is_a_release():
    assert RELEASES


@each_release
def test_names_keep_their_places_and_parameters(release):
    names = lines(release / "names.txt")
    faults = [f"{name} {fault}" for name in names for fault in interface.breaks(name)]
    assert not faults, "\n".join(faults)


@each_release
def test_commands_keep_their_flags_and_require_no_more(release):
    then, now = set(lines(release / "flags.txt")), set(interface.flags())
    assert not {line for line in then - now if not line.endswith(" required")}
    required = {line for line in now - then if line.endswith(" required")}
    assert not {line for line in required if line.split()[0] in then}


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        ("a b= * c= **rest", True),
        ("a= b= d= c= * e= **others", True),
        ("b= a= * c= **rest", False),
        ("a * b= c= **rest", False),
        ("a / b= * c= **rest", False),
        ("a b * c= **rest", False),
        ("a b= * d= **rest", False),
        ("a b= * c= d **rest", False),
        ("a b= * c=", False),
    ],
)
def test_only_a_change_that_breaks_a_call_counts(now, fits):
    then = ["a", "b=", "*", "c=", "**rest"]
    assert (not interface.changes(then, now.split())) == fits


def test_every_old_path_leads_somewhere():
    for old, new in released.MODULES.items():
        assert set(dir(pkgutil.resolve_name(old))) >= {
            name for name in dir(pkgutil.resolve_name(new)) if not name.startswith("__")
        }
    for old, new in released.NAMES.items():
        module, _, name = old.rpartition(".")
        assert interface.find(f"{module}:{name}") is pkgutil.resolve_name(new)


def test_old_paths_work_as_a_programs_first_import():
    program = (
        "from policies.steering import once; import rulelearn, policies; "
        "print(once.__name__, rulelearn.heuristics.wracc.__name__, policies.rounds.Round.__name__)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["once", "wracc", "Round"], done.stderr
