"""What every command does with its outputs. Those in a real shell are slow."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they use /dev and /proc")

ESC = "\x1b[35m"
WORDS = "text " * 80  # or the file would be taken for a binary one
FIT = "fit data.csv --target y --policy eg2"
CHATTY = """
import os
from evaluators import Learned
from rulelearn import RuleSet

class Chatty:
    def learn(self, problem, rng):
        print("by print")
        os.write(1, b"by descriptor")
        return Learned(RuleSet((), problem.actions[0], problem.actions))
"""


@pytest.fixture(autouse=True)
def files(cli):
    rows = [f"x{ESC},y,note", *[f"a{ESC}\x07,bad{ESC},{WORDS}", f"b\x9b,ok,{WORDS}"] * 10]
    Path("data.csv").write_text("\n".join(rows), "utf-8")
    cli(*FIT.split(), "-o", "model.json")


def shell(line, **streams):
    script = f'rulelearn() {{ "{sys.executable}" -m rulelearn_cli "$@"; }}; set -o pipefail; {line}'
    streams = streams or {"capture_output": True, "text": True}
    return subprocess.run(["bash", "-c", script], check=False, timeout=120, **streams)


def test_a_dash_has_standard_output_to_itself(cli):
    done = cli(*FIT.split(), "-o", "-")
    assert done.stdout == Path("model.json").read_text("utf-8")
    assert "ask" in done.stderr
    assert f"a{ESC}\x07" in cli("predict", "model.json", "data.csv", "-o", "-").stdout
    assert "only one of" in cli(*FIT.split(), "-o", "-", "--json", status=2).stderr
    assert not Path("-").exists()


def test_an_output_never_replaces_an_input(cli):
    os.link("data.csv", "same.csv")
    Path("t.names").write_text("ok, bad.\nx: a, b.\n")
    Path("t.data").write_text("a,ok\nb,bad\n" * 9)
    with open("data.csv", "a") as appended:
        for line in (
            "predict model.json data.csv -o same.csv",
            f"predict model.json data.csv -o /dev/fd/{appended.fileno()}",
            "show model.json --report ./model.json",
            "fit t.data --target class --policy eg2 -o t.names",
        ):
            assert "is one of the inputs" in cli(*line.split(), status=2).stderr


def test_a_usage_error_is_escaped(cli):
    assert "\x07" not in cli("show", "model.json", "extra\x07", status=2).stderr


@pytest.mark.slow
def test_redirections_that_name_an_input_are_refused():
    before = Path("data.csv").read_bytes()
    for rest in ("data.csv >> data.csv", "- -o data.csv < data.csv"):
        assert "is one of the inputs" in shell(f"rulelearn predict model.json {rest}").stderr
    assert Path("data.csv").read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "added"),
    [
        ("predict model.json data.csv -o /dev/stdout >> log", "prediction"),
        ("export model.json --to sql -o /dev/stderr 2>> log", "SELECT"),
        ("show model.json --report /dev/fd/3 3>> log", "</html>"),
        (f"{FIT} --json -o /dev/stdout >> log", '"format"'),
    ],
)
def test_a_log_is_added_to(line, added):
    Path("log").write_text("before\n")
    assert shell(f"rulelearn {line}").returncode == 0
    assert re.match(f"before\n.*{added}", Path("log").read_text("utf-8"), re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "--help > /dev/full",
        "--version > /dev/full",
        "show model.json > /dev/full",
        "show model.json >&-",
        "show model.json --json > /dev/full",
        "predict model.json data.csv > /dev/full",
        "export model.json --to text -o /dev/full",
        "drift model.json data.csv > /dev/full",
    ],
)
def test_a_full_disk_is_one_line(line):
    done = shell(f"rulelearn {line}")
    assert done.returncode == 2
    assert re.fullmatch("error: cannot write .*\n", done.stderr)


@pytest.mark.slow
def test_a_file_that_cannot_grow_stays_whole():
    Path("out.html").write_text("old")
    done = shell("ulimit -f 1; rulelearn show model.json --report out.html")
    assert (done.returncode, done.stderr) == (2, "error: cannot write out.html: File too large\n")
    assert Path("out.html").read_text() == "old"


@pytest.mark.slow
@pytest.mark.parametrize(
    "line", ["predict model.json data.csv", "drift model.json data.csv --json --report out.html"]
)
def test_a_closed_pipe_is_quiet_and_loses_no_file(line):
    reader, writer = os.pipe()
    os.close(reader)
    done = shell(f"rulelearn {line}", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.returncode == 141
    assert done.stderr == (b"saved out.html\n" if "--report" in line else b"")


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        FIT,
        "predict model.json data.csv --explain --proba",
        "predict model.json data.csv -o /dev/stdout",
        "export model.json --to sql",
        "export model.json --to mermaid",
        "inspect data.csv --target y",
        "evaluate model.json data.csv",
        "drift model.json data.csv",
        "compare data.csv --target y --policy eg2 --folds 2 --repeats 1 -o -",
        f"show 'no{ESC}.json'",
    ],
)
def test_a_terminal_is_sent_no_control_character_of_the_data(line):
    screen, terminal = os.openpty()
    shell(f"TERM=dumb rulelearn {line}", stdout=terminal, stderr=terminal)
    os.close(terminal)
    seen = b""
    with open(screen, "rb", buffering=0) as file, suppress(OSError):
        while part := file.read(4096):
            seen += part
    assert seen
    assert not re.search("[\x1b\x07\x9b]", seen.decode())


@pytest.mark.slow
def test_what_a_worker_prints_does_not_spoil_json():
    Path("own.py").write_text(CHATTY)
    line = "compare data.csv --target y --policy own.py:Chatty --folds 2 --jobs 2 --json"
    done = shell(f"rulelearn {line}")
    assert json.loads(done.stdout)
    assert "by descriptor" in done.stderr
