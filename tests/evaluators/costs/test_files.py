import io

import openpyxl
import pytest

from evaluators import Costs, Per, Price
from evaluators.costs import CostMatrix
from rulelearn import InputError, InputWarning

ERRORS = Costs({("bad", "ok"): 1200.5, ("ok", "bad"): 1}).errors
PRICES = (Price("a", 7.27, 5.17, "A", True), Price("b", 1500))


def errors(text, **options):
    return Costs.read(io.StringIO(text), **options).errors


def prices(text):
    return Costs.read(tests=io.StringIO(text)).tests


@pytest.mark.parametrize(
    "text",
    [
        "true,predicted,cost\nbad,ok,1200.5\nok,bad,1\n",
        'Error costs\n\nActual class, Prediction, Cost ($)\nbad,ok,"$1,200.50"\n\nok,bad,$1\n',
        "cost_eur;PREDICTED;TRUE;why\n1.200,50 €;ok;bad;a loss\n1 €;bad;ok;\n",
        "true\\predicted,ok,bad\nok,,1\nbad,1200.5,-\n",
        "Predicted / Actual,ok,bad,Notes\nok,,1200.5,x\nbad,1,,\n",
        "Actual outcome,Decision,Cost per case\nbad,ok,1200.5\nok,bad,1\n",
        "actual,ok,bad\nok,,1\nbad,1200.5,\n",
        "true → predicted ↓,ok,bad\nok,,1200.5\nbad,1,\n",
    ],
)
def test_ordinary_cost_files(text):
    assert errors(text) == ERRORS


def test_a_grid_must_say_which_axis_is_true():
    grid = ",ok,bad\nok,,1\nbad,1200.5,\n"
    with pytest.raises(InputError, match="corner cell"):
        errors(grid)
    assert errors(grid, truth="rows") == ERRORS
    assert errors(grid, truth="columns") == (("bad", "ok", 1), ("ok", "bad", 1200.5))
    with pytest.raises(InputError, match="puts the truth in the rows"):
        errors("true" + grid, truth="columns")
    with pytest.raises(InputError, match="not a grid"):
        errors("true,predicted,cost\na,b,1\n", truth="rows")


def test_labels_stay_as_typed():
    text = "true,predicted,cost\n01,NA,(5)\n*,review,2\ntrue,false,3\n"
    assert errors(text) == (("*", "review", 2), ("01", "NA", -5), ("true", "false", 3))
    assert errors("true\\pred,1,0\n1,0,9\n0,1,0\n")[2] == ("1", "0", 9)


def test_costs_per_row():
    text = "true,predicted,cost,per,plus\na,b,2%,amount,$5\nb,a,$7,,\nb,c,,amount,\n"
    assert [cost for *_, cost in errors(text)] == [Per("amount", 0.02, 5), 7, Per("amount")]


@pytest.mark.parametrize(
    "text",
    [
        "attribute,cost,discounted_cost,group,delayed\na,7.27,5.17,A,true\nb,1500,,,\n",
        "Prices\n\nTest;Price;Discounted price;Panel;Delayed?\na;7,27;5,17;A;yes\nb;1.500;-;-;no\n",
        "Test\tCost (USD)\tdiscounted\tgroup\tdelay\na\t$7.27\t$5.17\tA\tdelayed\nb\t$1,500\t\t\t",
    ],
)
def test_ordinary_price_files(text):
    assert prices(text) == PRICES


def test_one_workbook_may_hold_both(tmp_path):
    book = openpyxl.Workbook()
    sheets = [[["true", "predicted", "cost"], [1, 0, 1.234]], [["test", "cost"], ["a", 5]]]
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "costs.xlsx")
    assert Costs.read(path, tests=path) == Costs({("1", "0"): 1.234}, tests={"a": 5})


def test_turney_prices(public_data):
    found = Costs.read(tests=public_data / "formats/turney/heart-disease.cost").tests
    assert Price("chol", 7.27, 5.17, "A", True) in found


def test_a_misspelt_optional_column_is_pointed_out():
    with pytest.warns(InputWarning, match="did you mean discounted_cost"):
        prices("attribute,cost,discount_cost\na,2,1\n")


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (prices, "attribute,cost\na,1\nb,-2\n", "line 3.*negative"),
        (prices, "attribute,cost\na,1\nb,cheap\n", "line 3: 'cheap'.*not a number"),
        (prices, "attribute,cost\na,1\n\na,2\n", "line 4.*repeated"),
        (prices, "attribute,cost\na,1\nb,\n", "line 3.*needed"),
        (prices, "attribute,cost\na,$1\nb,€2\n", "line 3.*one unit"),
        (prices, "attribute,cost\na,5%\n", "line 2.*percentage"),
        (prices, "attribute,cost,delayed\na,1,soon\n", "line 2.*true or false"),
        (prices, "attribute;cost\na;1.500\n", "line 2.*1.5 or 1500.*another decimal$"),
        (prices, "attribute,fee\na,1\n", "no column 'cost'"),
        (prices, "attribute,cost,Cost\na,1,2\n", "keep one"),
        (errors, "true,predicted,cost\na,b,1\na,b,2\n", "line 3.*repeated"),
        (errors, "true,predicted,cost\na,,1\n", "line 2.*label is empty"),
        (errors, "true,predicted,cost\na,b,\n", "line 2.*cost is empty"),
        (errors, "true,predicted,cost\na,b,5%\n", "line 2.*per"),
        (errors, "true,cost\na,1\n", "no column 'predicted'"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_an_unquoted_thousands_comma_does_not_spill_into_the_next_column():
    for row in ("bad,ok,5,000", "bad,ok,$1,250.50"):
        with pytest.raises(InputError, match="line 2: the comma in .* parts two cells"):
            errors(f"true,predicted,cost,notes\n{row}\nok,bad,1,annoyed\n")
    with pytest.raises(InputError, match="write 12.50"):
        errors("true,predicted,cost,notes\nbad,ok,12,50\nok,bad,1,annoyed\n")
    with pytest.raises(InputError, match="write 5000"):
        errors("true\\predicted,bad,ok,review\nbad,,5,000\nok,200,,25\n")
    with pytest.raises(InputError, match="write 1050"):
        prices("attribute,cost,discounted_cost,group\na,1,050,\n")
    assert prices("test,cost,discounted,group\na,200,150,A\n")[0].discounted_cost == 150
    assert prices("test,cost,code\na,20,101\nb,30,102\n")[0].cost == 20
    assert prices("test,cost,group\na,20,101\nb,30,\n")[0].group == "101"


def test_other_names_for_a_per_row_cost():
    found = errors("true,predicted,cost,per column,fixed\nbad,ok,1,amount,50\n")
    assert found == (("bad", "ok", Per("amount", plus=50)),)


@pytest.mark.parametrize("rows", ["bad,ok,(50)\nok,bad,-2\n", "bad,ok,-9\nok,ok,1\nok,bad,0\n"])
def test_losses_with_the_sign_of_gains_get_a_warning(rows):
    with pytest.warns(InputWarning, match="write losses as positive"):
        CostMatrix.of(Costs(errors(f"true,predicted,cost\n{rows}")), ["ok", "bad"])


@pytest.mark.parametrize(
    ("rows", "classes", "message"),
    [
        ("", ["fruad"], "'fruad' and 'fraud' are the same, correct the data"),
        ("ok,review,1\nfraud,reveiw,1\n", [], "are the same, correct the costs"),
        ("any,review,1\n", [], r"write \* for any label"),
    ],
)
def test_a_slip_in_a_label_is_named(rows, classes, message):
    costs = Costs(errors(f"true,predicted,cost\nfraud,ok,9\nok,fraud,1\n{rows}"))
    with pytest.raises(InputError, match=message):
        CostMatrix.of(costs, ["ok", "fraud", *classes])
