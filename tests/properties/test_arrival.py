"""The same table gives the same decisions however it arrives."""

import dataclasses
import functools
import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from policies import PolicyClassifier
from rulelearn import read_table
from rulelearn.io import read_chunks
from tests.properties.models import KINDS, costs, kinds, table


def written(X):
    """Every cell as text, the way a person might have typed it."""
    return X.assign(
        dose=[f"{n:.2f} mg".replace(".", ",") if n == n else "n/a" for n in X["dose"]],
        age=X["age"].astype(str) + " ",
        region=[f" {name}" if isinstance(name, str) else "?" for name in X["region"]],
        smoker=X["smoker"].astype(str).str.upper(),
        seen=X["seen"].dt.strftime("%d %b %Y"),
    )


def instances(X):
    row = dataclasses.make_dataclass("Row", list(X.columns))
    return [row(**record) for record in X.to_dict("records")]


def from_file(X, method):
    file = io.BytesIO()
    getattr(X, method)(file, index=False)
    return read_table(io.BytesIO(file.getvalue()))


FORMS = {
    "text": written,
    "records": lambda X: X.to_dict("records"),
    "arrow": lambda X: pa.table(X.astype({"dose": "float32"})),
    "polars text": lambda X: pl.from_pandas(written(X)),
    "csv": lambda X: from_file(written(X), "to_csv"),
    "parquet": lambda X: from_file(X.astype({"dose": "float32"}), "to_parquet"),
    "excel": lambda X: from_file(X, "to_excel"),
    "polars": lambda X: pl.from_pandas(X).lazy(),
    "stream": lambda X: pa.table(X).to_reader(7),
    "float16": lambda X: X.astype({"dose": "float16"}),
    "nullable": lambda X: X.convert_dtypes(),
    "arrow dtypes": lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda X: X.astype(object),
    "category": lambda X: X.astype({"region": "category"}),
    "structured": lambda X: X.to_records(index=False),
    "columns": lambda X: X.to_dict("list"),
    "tuples": lambda X: X.itertuples(index=False),
    "dataclasses": instances,
    "series": lambda X: [row for _, row in X.iterrows()],
}


def fit(kind, X, y):
    return PolicyClassifier(KINDS[kind], costs(kind)).fit(X, y)


@functools.cache
def fitted(kind, seed=0):
    return fit(kind, *table(seed))


def answers(model, X):
    return model.explain(X).to_numpy().tolist()


@pytest.mark.parametrize("kind", kinds("cs-bayes"))
def test_a_model_decides_alike_in_every_form(kind):
    model, X = fitted(kind), table(1, rows=30, gaps=0.2)[0]
    expected, backwards = answers(model, X), X[X.columns[::-1]]
    for name, form in FORMS.items():
        assert answers(model, form(backwards)) == expected, name
    assert answers(model, X.to_numpy()) == expected
    assert [answers(model, row)[0] for _, row in written(X)[:5].iterrows()] == expected[:5]


@pytest.mark.parametrize("seed", [0, pytest.param(2, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", kinds("cs-bayes"))
def test_every_form_teaches_the_same_model(kind, seed):
    (X, y), new = table(seed), table(1)[0]
    expected = fitted(kind, seed)
    for name in list(FORMS)[: None if seed and kind == "eg2" else 3]:
        model = fit(kind, FORMS[name](X), y)
        assert model.fitted_.schema == expected.fitted_.schema, name
        assert (model.predict(new) == expected.predict(new)).all(), name
        assert np.array_equal(model.predict_proba(new), expected.predict_proba(new)), name


@pytest.mark.parametrize("kind", kinds("eg2"))
def test_chunks_and_the_command_decide_as_the_whole_frame_does(kind, cli, monkeypatch):
    model, X = fitted(kind), table(1, rows=12, gaps=0.3)[0]
    expected = model.predict(X).tolist()
    written(X).to_csv("new.csv", index=False)
    chunks = read_chunks("new.csv", rows=1, reading=model.fitted_.file_reading)
    assert [model.predict(chunk)[0] for chunk in chunks] == expected
    model.save("model.json")
    monkeypatch.setattr("rulelearn_cli.arguments.tables.chunk_rows", lambda fitted: 5)
    output = cli("predict", "model.json", "new.csv").stdout
    assert pd.read_csv(io.StringIO(output))["prediction"].tolist() == expected


@pytest.mark.parametrize("kind", kinds("cs-bayes"))
def test_a_model_buys_and_is_measured_alike(kind):
    model, (X, y) = fitted(kind), table(1, rows=20)
    known = X.assign(dose=np.nan, region=None)
    bought = model.consult(known.to_dict("records"), pl.from_pandas(written(X)))
    assert bought.equals(model.consult(known, X))
    labels = pa.array(y.str.upper() + ".")
    assert model.evaluate(FORMS["arrow"](X), labels).cost == model.evaluate(X, y).cost
    assert model.drift(FORMS["polars text"](X)).as_dict() == model.drift(X).as_dict()
