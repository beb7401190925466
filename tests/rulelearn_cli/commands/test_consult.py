import json

import pytest

from policies.model.consultation import Consultation
from rulelearn_cli.views import dialogue
from tests.clinic import EVERY_CASE, TRUTH, clinic, hepatitis


@pytest.fixture
def run(cli, tmp_path):
    clinic().save("tree.json")
    hepatitis().save("bayes.json")
    EVERY_CASE.assign(state=TRUTH).to_csv("cases.csv", index=False)
    (tmp_path / "prices.csv").write_text("attribute,cost\na,1\nb,1\nc,1\nd,1\n")
    return lambda line, **options: cli(*line.split(), **options)


def test_one_step_shows_the_decision_the_next_test_and_the_alternatives(run):
    lines = run("consult bayes.json --known spiders=YES --budget 100").stdout.splitlines()
    assert lines[0].startswith("Decision so far: neg (risk: an expected cost of 370.")
    assert "Next test: ascites, for 45" in lines
    assert lines[6].split() == ["ascites", "45", "121.93", "76.93", "ordered"]
    assert (
        "Stop: the budget does not cover 'spiders'." in run("consult bayes.json --budget 5").stdout
    )


@pytest.mark.parametrize(
    ("flags", "order", "price", "spent"),
    [
        ("", "a", 10, 0),
        ("--known a=p", "b", 8, 0),
        ("--known a=?", "a", 10, 0),
        ("--bought a=p", "b", 5, 10),
        ("--bought a=p --budget 14", "", 0, 10),
        ("--bought a=p --inconclusive b", "", 0, 15),
        ("--bought a=p --unavailable b", "", 0, 10),
        ("--batch --budget 20", "abc", 15, 0),
        ("--known a=n --delays", "cd", 23, 0),
        ("--test-costs prices.csv", "a", 1, 0),
    ],
)
def test_each_flag_shapes_the_step(run, flags, order, price, spent):
    advice = json.loads(run(f"consult tree.json --json {flags}").stdout)
    assert ("".join(advice["order"]), advice["price"], advice["spent"]) == (order, price, spent)
    assert bool(advice["stop_reason"]) != bool(order)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("consult tree.json --known a", "ATTR=VALUE"),
        ("consult bayes.json --known spider=yes", "did you mean spiders?"),
        ("consult tree.json --known a=p --known a=n", "two values"),
        ("consult tree.json --budget -1", "budget is negative"),
        ("evaluate tree.json cases.csv --hide 40", "--hide takes a fraction"),
        ("evaluate tree.json cases.csv --hide 0.4 --budget -1", "budget is negative"),
    ],
)
def test_bad_input_exits_with_one_message(run, line, message):
    result = run(line, status=2)
    assert message in result.stderr
    assert not result.stdout


def test_names_and_values_may_hold_an_equals_sign():
    fitted = clinic().fit(EVERY_CASE.assign(**{"a=b": "p"}), TRUTH).fitted_
    assert dialogue.split_pair(fitted, "a=b=c") == ("a=b", "c")
    assert dialogue.split_pair(fitted, "c=<=5") == ("c", "<=5")


@pytest.fixture
def talk(monkeypatch, capsys):
    def converse(model, *entries):
        prompts, lines = [], list(entries)

        def answer(prompt):
            prompts.append(prompt.split(" [")[0])
            if not lines:
                raise EOFError
            return lines.pop(0)

        monkeypatch.setattr("builtins.input", answer)
        dialogue.converse(model.fitted_, Consultation(model.fitted_))
        return prompts, *capsys.readouterr()

    return converse


def test_a_dialogue_survives_slips_and_undoes(talk):
    prompts, out, err = talk(clinic(), "/undo", "zz=1", "q", "N", "/undo", "b=p", "/tests", "a=p")
    assert "".join(prompts) == "aaaacaaa"
    assert all(part in err for part in ("nothing to undo", "no attribute 'zz'", "never saw"))
    assert "Decision: ill" in out
    assert "Spent: 10 on a\nStop: no test on sale" in out


def test_a_dialogue_takes_skips_inconclusive_tests_and_an_early_end(talk):
    prompts, out, _ = talk(hepatitis(), "/skip", "?", "/bought liver firm=no")
    assert prompts[:3] == ["spiders", "ascites", "spleen"]
    assert 'Spent: 90 on ascites, "liver firm"' in out
    assert "Left early" in out


def test_a_dialogue_asks_for_free_values_and_keeps_a_confirmed_new_one(talk):
    prompts, out, _ = talk(clinic(prices=()), "p", "odd", "odd")
    assert "".join(prompts) == "abb"
    assert "If you know a, enter it free of charge" in out
    assert "Decision: ill" in out


def test_evaluate_reports_buying_beside_nothing_and_everything(run):
    def figures(flags):
        return json.loads(run(f"evaluate tree.json cases.csv --json {flags}").stdout)

    whole = figures("--hide 100%")
    assert (whole["test_cost"], whole["error_cost"], whole["cost"]) == (19, 0, 19)
    assert (whole["buy_nothing"]["cost"], whole["buy_everything"]["cost"]) == (150, 36)
    assert figures("--batch")["test_cost"] == 35
    assert figures("--budget 14")["most_spent"] == 13
    assert figures("--delays")["test_cost"] == 24
    assert figures("--test-costs prices.csv")["test_cost"] == 2.25
    assert figures("--hide 0")["cost"] == figures("")["cost"] == 0
    some = figures("--hide 0.4")
    assert some == figures("--hide 40%")
    assert some["cost"] != figures("--hide 0.4 --seed 1")["cost"]
    rows = run("evaluate tree.json cases.csv --hide 1").stdout.splitlines()[3:6]
    assert [row.split()[-2] for row in rows] == ["19", "150", "36"]
