"""Property 3 for the commands: every flag changes what is printed or written, on some input.

The flags are read from the code, so a new one fails here until it is given an example.
"""

import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from evaluators import Costs, Price
from policies import PolicyClassifier
from rulelearn import read_table
from rulelearn_cli.flags import READING
from rulelearn_cli.main import COMMANDS, app
from tests.properties.models import ERRORS, PRICES, table

LEARNING = "t.csv --target y --costs costs.csv"
BASE = {
    "fit": f"{LEARNING} --policy eg2",
    "show": "m.json",
    "predict": "m.json t.csv",
    "evaluate": "m.json t.csv",
    "drift": "m.json later.csv",
    "consult": "m.json",
    "compare": f"{LEARNING} --policy eg2 --folds 2 --repeats 1",
    "tradeoff": f"{LEARNING} --policy eg2 --folds 2 --repeats 1 --over costs --at 1",
    "study": "echo.py t.csv --target y",
    "inspect": "t.csv",
    "export": "tree.json --to sql",
}
PRICED, CAP = "--test-costs prices.csv", "--max-rate bad:ok=50%"
BUYING = f"{PRICED} --hide 1"
SWEEP = "--over costs --at 1 -> --weight 0 --weight inf"

# "CHANGE" or "CONTEXT | CHANGE". Each adds words to the command, or replaces some: "OLD -> NEW".
# An entry for "COMMAND NAME" goes before that for "NAME".
EXAMPLES = {
    "as_json": "--json",
    "at": "--at 5",
    "batch": f"{BUYING} | --batch",
    "consult batch": "--batch",
    "bought": "--bought dose=3",
    "budget": f"{BUYING} | --budget 1",
    "consult budget": "--budget 0.1",
    "fit budget": f"{PRICED} {CAP} | --budget 1",
    "by": "--by smoker",
    "capacity": "--capacity bad=1",
    "checkpoint": "--checkpoint runs.jsonl",
    "confidence": f"{CAP} | --confidence 0.6",
    "costs": "costs.csv -> other.csv",
    "evaluate costs": "--costs other.csv",
    "study costs": "--costs other.csv",
    "data": "t.csv -> later.csv",
    "drift data": "later.csv -> t.csv",
    "data_dir": "t.csv --target y -> | --data-dir .",
    "delays": f"{BUYING} | --delays",
    "consult delays": "m.json -> tree.json | --delays",
    "evaluate delays": "m.json -> tree.json | --delays",
    "fit delays": f"{PRICED} | --delays",
    "dialect": "--dialect postgres",
    "domain": f"{LEARNING} -> --domain vote | vote -> breast-cancer",
    "study domains": "t.csv --target y -> --domain vote",
    "explain": "--explain",
    "folds": "--folds 2 -> --folds 3",
    "group_column": "--group clinic",
    "hide": f"{PRICED} | --hide 0.5",
    "fit hide": f"{PRICED} {CAP} | --hide 0.5",
    "hierarchies": "eg2 -> prune-once | --hierarchies groups.csv",
    "history": "--history",
    "ignore": "--ignore age",
    "inconclusive": "--inconclusive age",
    "known": "--known dose=3",
    "max_cost": "--max-cost 9",
    "tradeoff max_cost": f"{SWEEP} | --max-cost 50",
    "max_groups": "--by age | --max-groups 2",
    "max_rate": CAP,
    "max_share": "--max-share bad=10%",
    "min_accuracy": "--min-accuracy 0.6",
    "tradeoff min_accuracy": f"{SWEEP} | --min-accuracy 0.5",
    "min_psi": "--min-psi 99",
    "model": "m.json -> tree.json",
    "export model": "tree.json -> rules.json",
    "name": "echo.py -> other.py",
    "output": "-o out.csv",
    "evaluate output": "--rules rules.txt | -o out.json",
    "fit output": "-o out.json",
    "tradeoff output": "--point 1 | -o out.json",
    "over": "--over costs --at 1 -> --over rows --at 30",
    "plot": "--plot out.svg",
    "fit plot": "eg2 -> prune-once | --plot out.svg",
    "show plot": "m.json -> rules.json | --plot out.svg",
    "plot_format": "--plots out | --plot-format svg",
    "plots": "--plots out",
    "point": "--point 1",
    "policy": "eg2 -> cs-bayes",
    "positive": "--at 1 -> --at 5 | --positive ok",
    "prevalence": "--prevalence bad=5%",
    "proba": "--proba",
    "rate_of": f"{CAP} | --rate-of all",
    "repeats": "--repeats 1 -> --repeats 2",
    "study repeats": "--repeats 2",
    "report": "--report out.html",
    "rules": "--rules rules.txt",
    "script": "echo.py t.csv --target y -> | -> mushroom --script",
    "seed": "--seed 1",
    "evaluate seed": "--hide 0.5 | --seed 1",
    "fit seed": f"{CAP} | --seed 1",
    "settings": "--set max_depth=1",
    "study settings": "--set size=2",
    "start": "eg2 -> prune-once | --start rules.txt",
    "table": "--table loans",
    "tables": "--table out.md",
    "target": "--costs costs.csv -> | --target y -> --target smoker",
    "evaluate target": "t.csv -> two.csv | --target other",
    "inspect target": "--target y",
    "study target": "--target y -> --target smoker",
    "test_costs": PRICED,
    "consult test_costs": "--test-costs dear.csv",
    "evaluate test_costs": "--hide 1 | --test-costs dear.csv",
    "test_size": "--folds 2 -> --train-size 40 | --test-size 20",
    "time_column": "--time seen",
    "to": "sql -> pmml",
    "train_size": "--folds 2 -> --test-size 20 | --train-size 40",
    "unavailable": "--unavailable age",
    "weight": f"{SWEEP} | --weight 5",
    "weight_column": "--weights weight",
    "weights_as": "--weights weight | --weights-as relative",
    "drift weights_as": "--weights weight --json | --weights-as relative",
    # A reading flag that is wrong for the table changes it, or gets it refused.
    "types": "--type age=date",
    "missing": "--missing 2.5 --missing True --missing 60",
    "skip_row": "--skip-row 3",
    "format": "--format arff",
    "separator": "--separator ;",
    "encoding": "--encoding utf-16",
    "header_row": "--header-row 3",
    "sheet": "--sheet 2",
    "decimal": "--decimal ,",
    "day_first": ".csv -> _dates.csv --month-first | --month-first -> --day-first",
    "predict day_first": "m.json t.csv -> dates.json t_dates.csv | --month-first",
    "evaluate day_first": "m.json t.csv -> dates.json t_dates.csv | --month-first",
    "keep_case": ".csv -> _cases.csv | --keep-case",
}
ALIASES = {"sources": "data", "targets": "target", "domains": "domain"}
ALIASES |= {"cost_files": "costs", "price_files": "test_costs"}
SAME_BY_DESIGN = {"jobs", "scheduler"}  # where the work is done: tests/evaluators/runs has those

STUDY = """
import pandas as pd
from matplotlib.figure import Figure
from domains.studies import Study

def run(*, table=None, repeats=1, seed=0, size=1, data_dir=None):
    given = table and (table.X.to_csv(), table.y.to_csv(), table.costs)
    said = repr((given, repeats, seed, size, data_dir))
    return Study(title="TITLE", method=said, rows=pd.DataFrame({"n": [1]}), figures={"f": Figure()})
"""
FLAGS = [(command, name) for command, flags in COMMANDS.items() for name in flags.order.split()]


def example(command, name):
    names = [f"{command} {name}", name, ALIASES.get(name)]
    return next((EXAMPLES[one] for one in names if one in EXAMPLES), None)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flags")
    for name, seed in (("t", 0), ("later", 1)):
        X, y = table(seed)
        rows = X.assign(age=X["age"] + 30 * seed, weight=X.index % 3 + 1, clinic=X.index // 3, y=y)
        rows.to_csv(folder / f"{name}.csv", index=False)
        days = [f"{n % 12 + 1:02}/{1 + 6 * (one == 'bad'):02}/2024" for n, one in enumerate(y)]
        rows.assign(seen=days).to_csv(folder / f"{name}_dates.csv", index=False)
        spelled = rows["region"].mask((y == "bad") & (X.index > 20), rows["region"].str.title())
        rows.assign(region=spelled).to_csv(folder / f"{name}_cases.csv", index=False)
    rows.assign(other=y[::-1].to_numpy()).to_csv(folder / "two.csv", index=False)
    texts = {
        "costs.csv": "true,predicted,cost\nbad,ok,50\nok,bad,20\n",
        "other.csv": "true,predicted,cost\nbad,ok,5\nok,bad,20\n",
        "prices.csv": "attribute,cost,delayed\n"
        + "".join(f"{n},{p},yes\n" for n, p in PRICES.items()),
        "dear.csv": "attribute,cost\ndose,9\nage,8\n",
        "groups.csv": "attribute,value,parent\nregion,north,away\nregion,east,away\n",
        "rules.txt": "LOCKED IF age > 80 THEN bad\nELSE ok\n",
        "echo.py": STUDY,
        "other.py": STUDY.replace("TITLE", "Another"),
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    rows = read_table(folder / "t.csv")
    costs = Costs(ERRORS, tests=[Price(name, n, delayed=True) for name, n in PRICES.items()])
    for name, policy in {"m": "cs-bayes", "tree": "eg2", "rules": "prune-once"}.items():
        model = PolicyClassifier(policy, costs, ignore=["weight", "clinic"])
        model.fit(rows.drop(columns="y"), rows["y"]).save(folder / f"{name}.json")
    rows = read_table(folder / "t_dates.csv", day_first=True)
    PolicyClassifier("eg2").fit(rows[["seen"]], rows["y"]).save(folder / "dates.json")
    return folder


def changed(words, change):
    old, arrow, new = (part.strip() for part in change.partition("->"))
    assert not arrow or old in words
    return words.replace(old, new, 1) if arrow and old else f"{words} {new if arrow else old}"


def test_every_flag_has_an_example():
    assert set(BASE) == set(COMMANDS)
    assert [pair for pair in FLAGS if pair[1] not in SAME_BY_DESIGN and not example(*pair)] == []


@pytest.mark.parametrize(
    ("command", "name"),
    [
        pytest.param(command, name, marks=[pytest.mark.slow] * (name != "to"))
        for command, name in FLAGS
        if name not in SAME_BY_DESIGN
    ],
)
def test_a_flag_changes_the_result(command, name, files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(files, ".", dirs_exist_ok=True)
    *context, change = example(command, name).split("|")
    plain = changed(BASE[command], context[0]) if context else BASE[command]

    def result(words, statuses):
        found = CliRunner().invoke(app, [command, *words.split()], catch_exceptions=False)
        assert found.exit_code in statuses, found.output
        assert "Usage:" not in found.stderr
        return found.stdout, {path for path in Path().rglob("*") if "__pycache__" not in path.parts}

    fine = (0, 1) if command == "drift" else (0,)
    before = result(plain, fine)
    assert result(changed(plain, change), (*fine, 2) if name in READING.split() else fine) != before
