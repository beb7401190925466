"""The one way out: files, descriptors and terminals."""

import io
import os
import sys
from contextlib import redirect_stdout

import pandas as pd
import pytest

from evaluators import write_table
from evaluators.publishing.images import PaperFigure
from evaluators.runs.checkpoint import Checkpoint
from rulelearn import InputError, InputWarning
from rulelearn.base import replacing, write_text
from rulelearn.io import write_csv

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they use /dev and /proc")


@pytest.mark.parametrize("fault", [KeyboardInterrupt, OSError(28, "No space left on device")])
def test_a_failed_write_leaves_the_old_file_whole(tmp_path, fault):
    path = tmp_path / "model.json"
    path.write_text("old")

    def failing():
        with replacing(path) as file:
            file.write(b"half")
            raise fault

    with pytest.raises((KeyboardInterrupt, InputError)):
        failing()
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("mode", ["a", "w"])
@pytest.mark.parametrize("folder", ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"])
def test_a_descriptor_is_written_from_where_it_stands(tmp_path, folder, mode):
    with open(tmp_path / "log", mode) as log:
        print("before", file=log, flush=True)
        (tmp_path / "first").symlink_to(f"{folder}/{log.fileno()}")
        (tmp_path / "link.csv").symlink_to("first")
        write_text(f"{folder}/{log.fileno()}", "one\n")
        write_table(pd.DataFrame({"two": [2]}), tmp_path / "link.csv")
        print("after", file=log)
    assert (tmp_path / "log").read_text().split() == ["before", "one", "two", "2", "after"]


def test_a_figure_goes_the_same_way(tmp_path):
    (tmp_path / "log").write_text("before")
    with open(tmp_path / "log", "a") as log:
        PaperFigure(figsize=(1, 1)).savefig(f"/dev/fd/{log.fileno()}", format="svg")
    assert (tmp_path / "log").read_text().startswith("before<?xml")


def test_a_descriptor_that_is_open_for_reading_is_refused(tmp_path):
    (tmp_path / "data").write_text("rows")
    with open(tmp_path / "data") as data, pytest.raises(InputError, match="cannot write"):
        write_text(f"/dev/fd/{data.fileno()}", "other")
    assert (tmp_path / "data").read_text() == "rows"


def test_a_dash_is_standard_output_even_if_that_takes_only_text():
    with redirect_stdout(io.StringIO()) as printed:
        write_text("-", "é\x1b")
    assert printed.getvalue() == "é\x1b"


def test_a_full_device_is_one_message():
    with pytest.raises(InputError, match="cannot write /dev/full: No space left on device"):
        write_text("/dev/full", "text")


def test_a_checkpoint_must_be_a_file():
    with pytest.raises(InputError, match="must be a file"):
        Checkpoint("-")


def test_a_terminal_is_sent_no_control_characters():
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as seen, open(terminal, "wb", buffering=0) as file:
        write_text(os.ttyname(terminal), "é\x1b[2J\r\x9b\n")
        assert seen.readline().decode() == "é\\u001b[2J\\r\\u009b\r\n"
        write_csv(pd.DataFrame({"a\x07": []}), file)
        assert seen.readline() == b"a\\u0007\r\n"


@pytest.mark.parametrize("kind", [InputError, InputWarning])
def test_a_message_is_safe_to_print(kind):
    assert str(kind("no column a\x1b[2J")) == "no column a\\u001b[2J"
