import subprocess
import sys
from pathlib import Path

import pytest

HEADER = "zip,Paid,day,member"


@pytest.fixture(autouse=True)
def model(cli, monkeypatch):
    monkeypatch.setattr("rulelearn_cli.arguments.tables._CELLS", 0)  # the least: 100 rows at a time
    rows = '01234,"$1,200.00",2024-01-31,true,bad\n00007,$5.00,2024-01-31,true,ok\n' * 10
    Path("train.csv").write_text(f"{HEADER},y\n{rows}")
    cli("fit", "train.csv", "--target", "y", "--policy", "prune-once", "-o", "model.json")


def test_cells_are_echoed_as_written(cli):
    row = '01234,"$1,200.00",31 Jan 2024,TRUE,0.50'
    lines = cli("predict", "model.json", "-", input=f"{HEADER},rule\n" + f"{row}\n" * 250).stdout
    header, *rows = lines.splitlines()
    assert header == f"{HEADER},rule (input),prediction,rule"
    assert [line.rpartition(",")[0] for line in rows] == [f"{row},bad"] * 250


def test_a_table_without_rows_gives_a_header(cli):
    cli("fit", "train.csv", "--target", "y", "--policy", "cs-bayes", "-o", "bayes.json")
    assert cli("predict", "bayes.json", "-", input=HEADER).stdout == f"{HEADER},prediction\n"
    said = cli("predict", "model.json", "-", "--proba", input=f"{HEADER}\n").stdout
    assert said == f"{HEADER},prediction,rule,p(bad),p(ok)\n"


def test_a_late_bad_row_leaves_the_old_output_whole(cli):
    Path("new.csv").write_text(f"{HEADER}\n" + "00007,5,,\n" * 250 + "00007,five,,\n")
    Path("out.csv").write_text("kept")
    assert "line 252" in cli("predict", "model.json", "new.csv", "-o", "out.csv", status=2).stderr
    assert Path("out.csv").read_text() == "kept"
    assert not list(Path().glob(".*"))


def test_unseen_values_get_one_warning_for_the_column(cli):
    rows = "".join(f"z{n},5,,\n" for n in range(250))
    assert cli("predict", "model.json", "-", input=f"{HEADER}\n{rows}").stderr.count("warning") == 1


def test_predicting_loads_no_compiler():
    script = (
        "import sys; from rulelearn_cli.main import app; "
        "app(['predict', 'model.json', 'train.csv', '-o', 'out.csv'], standalone_mode=False); "
        "print(sorted({'numba', 'sklearn', 'matplotlib', 'sqlglot', 'jinja2'} & set(sys.modules)))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout == "[]\n"
    assert len(Path("out.csv").read_text().splitlines()) == 21


def test_only_the_tested_columns_are_needed(cli):
    rows = "a,p,ok\nb,p,bad\na,q,ok\nb,q,bad\n" * 5
    Path("s.csv").write_text(f"x,spare,y\n{rows}")
    cli("fit", "s.csv", "--target", "y", "--policy", "prune-once", "-o", "s.json")
    assert cli("predict", "s.json", "-", input="x\nb\n").stdout.startswith(
        "x,prediction,rule\nb,bad"
    )
    assert "100.00%" in cli("evaluate", "s.json", "-", input="x,y\nb,bad\n").stdout
    assert (
        "lacks the column 'x'" in cli("predict", "s.json", "-", input="spare\np\n", status=2).stderr
    )
    for command in ("predict", "evaluate"):
        said = cli(command, "s.json", "-", input="x,y\n" + ",ok\n" * 150).stderr
        assert said.count("nothing but gaps in 'x'") == 1
    assert not cli("predict", "s.json", "-", input="x,y\na,ok\n" + ",ok\n" * 150).stderr


def test_text_is_not_written_under_the_name_of_a_workbook(cli):
    assert ".csv" in cli("predict", "model.json", "train.csv", "-o", "out.xlsx", status=2).stderr
    assert ".html" in cli("show", "model.json", "--report", "out.pdf", status=2).stderr
    assert not list(Path().glob("out.*"))
