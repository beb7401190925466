import json

import pytest
from typer.testing import CliRunner

from rulelearn_cli.main import app

ROWS = [f"c{n};${n % 7},5;{'x' if n % 4 else 'y'};{'ok' if n % 4 else 'bad'}" for n in range(40)]
TEXT = "\n".join(["Claims", "", "ref;paid;copy;class", *ROWS])


def run(*flags, text=TEXT):
    return CliRunner().invoke(app, ["inspect", "-", *flags], input=text)


def test_the_summary():
    result = run("--target", "class")
    assert result.exit_code == 0
    for part in ("40 rows, 4 columns", "header is on line 3", "0.5 to 6.5", "75.0%"):
        assert part in result.stdout
    assert "Identifier: ref" in result.stdout
    assert "Likely leak: copy" in result.stdout


def test_json():
    found = json.loads(run("--target", "class", "--json", "--ignore", "paid").stdout)
    assert [column["name"] for column in found["columns"]] == ["ref", "copy", "class"]
    assert found["classes"][1] == {"label": "bad", "rows": 10, "share": 0.25}
    assert (found["identifiers"], found["leaks"]) == (["ref"], [{"column": "copy", "accuracy": 1}])


@pytest.mark.parametrize(
    ("flags", "text", "values"),
    [
        ("--decimal ,", "a;b\n1.234;x", ["1234", "1234"]),
        ("--month-first", "a,b\n1/2/24,x", ["2024-01-02", "2024-01-02"]),
        ("--day-first", "a,b\n1/2/24,x", ["2024-02-01", "2024-02-01"]),
        ("--missing -1", "a\n-1\n5", ["5", "5"]),
        ("--type a=categorical", "a\n1.0", ["1.0"]),
        ("--keep-case", "a\nBad\nbad", ["Bad", "bad"]),
        ("--merge-case", "a\nx\nx\nX\nX", ["x"]),
        ("--separator :", "a:b\nx:y", ["x"]),
        ("--header-row 0", "x\ny", ["x", "y"]),
        ("--encoding cp1250", "a\nŁ".encode("cp1250"), ["Ł"]),
        ("--format arff", "@attribute a string\n@data\nx", ["x"]),
    ],
)
def test_each_reading_flag(flags, text, values):
    result = run("--json", *flags.split(), text=text)
    assert json.loads(result.stdout)["columns"][0]["values"] == values


@pytest.mark.parametrize("flags", ["--target clas", "--type paid", "--sheet 1", "--decimal x"])
def test_bad_input_exits_2_with_one_line(flags):
    result = run(*flags.split())
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_text_cannot_drive_the_terminal():
    assert "\x1b" not in run(text="a\x1b[2J,b\n\x1b[31mred,1\n").stdout
