import json
from pathlib import Path

import pandas as pd


def test_the_commands_take_prices_that_depend_on_the_case(cli):
    def run(line, prices=None, **options):
        if prices:
            Path("p.csv").write_text(f"attribute,cost,when\n{prices}\nscan,90,\n")
        return cli(*line.split(), *["--test-costs", "p.csv"] * bool(prices), **options)

    table = {"age": [70, 70, 40, 40, 40, 40, 50, 50] * 5, "scan": ["dark", "clear"] * 20}
    pd.DataFrame(table).assign(state=["ill", "well"] * 20).to_csv("d.csv", index=False)
    Path("c.csv").write_text("true,predicted,cost\n*,*,4000\n")
    fit = "fit d.csv --target state --costs c.csv --policy cs-bayes -o m.json"
    assert "p.csv, line 2" in run(fit, "scan,300,age > 80", status=2).stderr
    run(fit, "scan,300,age > 60")

    def price(flags, prices=None):
        return json.loads(run(f"consult m.json --json {flags}", prices).stdout)["price"]

    assert [price(flags) for flags in ("", "--known age=60", "--known age=61")] == [300, 90, 300]
    assert price("--known age=85", "scan,7,age > 80") == 7  # only fitting asks for a matching row
    figures = json.loads(run("evaluate m.json d.csv --hide 1 --json").stdout)
    assert figures["test_cost"] == (300 + 3 * 90) / 4
    assert "is the class" in run("consult m.json", "scan,7,state = ill", status=2).stderr
