import gzip
import io
import pickle
import platform
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Per, Price, Provenance, compare
from rulelearn import read_table

TEXT = "n,x,word,flag,day,y\n1,0.3,é,true,2024-01-31,a\n2,,b,false,2024-02-01,b\n,-0.0,,true,,a\n"


def digest(table, y="y"):
    return Provenance.of(table.drop(columns=y), table[y]).tables[0].sha256


@pytest.fixture
def table():
    return pd.read_csv(io.StringIO(TEXT), parse_dates=["day"])


def test_the_hash_never_changes(table):
    assert digest(table) == "9e082a51357c23e0f23aafb2f9ae9133fa1a91feb72b2f031e0d28561a282394"


def test_the_hash_is_the_same_in_any_format_or_dtype(table, tmp_path):
    (tmp_path / "t.csv").write_text(TEXT, encoding="utf-8")
    table.to_parquet(tmp_path / "t.parquet")
    table.to_excel(tmp_path / "t.xlsx", index=False)
    kinds = {"n": "Int8", "x": "float32", "word": "category", "day": "datetime64[s]"}
    forms = [
        *(read_table(file) for file in tmp_path.iterdir()),
        table.astype(kinds).set_axis([7, 5, 3]),
        table.astype(object),
        table.convert_dtypes(),
        table.convert_dtypes(dtype_backend="pyarrow"),
        table.astype({"x": "float32"}).astype({"x": "Float32", "n": "category"}),
        table.astype({"x": "float32"}).astype({"x": "float32[pyarrow]"}),
        table.assign(n=["1", "2", None]),
    ]
    assert [digest(form) for form in forms] == [digest(table)] * len(forms)
    assert Provenance.of(table.drop(columns="y"), [*"aba"]).tables[0].sha256 == digest(table)


def test_any_edit_changes_the_hash(table):
    forms = [table, table[::-1], table.rename(columns={"n": "m"})]
    others = {"n": 9, "x": np.nextafter(0.3, 1), "word": "", "day": pd.Timestamp(1), "y": "c"}
    for row in range(3):
        for name, value in (others | {"flag": not table["flag"][row]}).items():
            forms.append(table.astype(object))
            forms[-1].loc[row, name] = value
    forms += [table.assign(n=[10**17 + step, 0, 0]) for step in (0, 1)]
    forms += [
        table.assign(word=cells) for cells in (["ab", "c", ""], ["a", "bc", ""], [[1], 1, True])
    ]
    assert len(set(map(digest, forms))) == len(forms)


def test_costs_count_by_their_values(table):
    def of(*errors, **more):
        return Provenance.of(table, [*"aba"], Costs(dict(errors), **more)).tables[0].costs_sha256

    one, two = (("a", "b"), 1), (("b", "a"), 2)
    same = [Price("x", 1, origin="/home/someone/prices.csv"), Price("n", 2)]
    assert of(one, two, tests=same) == of(two, one, tests={"n": 2.0, "x": 1})
    prices = [{"x": 1}, {"x": 2}, [Price("x", 1, when="n > 1")], None]
    others = [of(one), of((two[0], Per("n"))), of((two[0], Per("x")))]
    assert len({*others, *(of(one, two, tests=tests) for tests in prices)}) == 7


def test_a_comparison_records_the_table_as_it_was():
    X, y = pd.DataFrame({"x": [0, 1] * 5}), [0, 1] * 5
    first, second = (compare("cs-bayes", X, y, folds=2, repeats=1, random_state=n) for n in (3, 4))
    wanted = Provenance.of(X, y).tables[0].sha256
    X.loc[0, "x"] = 1
    found = Provenance.joined({"one": first.provenance, "two": second.provenance})
    assert [(one.name, one.sha256) for one in found.tables] == [("one", wanted), ("two", wanted)]
    assert found.tables[0].splits_sha256 != found.tables[1].splits_sha256
    assert found.seeds == (3, 4)
    assert found.versions["python"] == platform.python_version()
    assert found.versions["numpy"] == np.__version__


@pytest.mark.skipif(pd.__version__.startswith("2."), reason="it holds frames of pandas 3")
def test_a_pickle_of_a_release_claims_no_versions():
    file = Path(__file__).parents[2] / "released/f5b9d16/pickles/comparison.pickle.gz"
    old = pickle.loads(gzip.decompress(file.read_bytes()))
    assert old.provenance.lines()[0] == "Versions: not recorded"
