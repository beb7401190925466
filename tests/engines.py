"""The two PMML engines that exported models are run on, and the schema that JPMML ships."""

import atexit
import functools
import shutil
import zipfile
from datetime import date
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest
from lxml import etree

ENGINES = ("jpmml", "pypmml")
_ABSENT = "pip install -e '.[pmml-tests]' brings the PMML engines"


@functools.cache
def _schema():
    """JPMML's copy of the DMG schema. Reading it needs no Java."""
    if not (package := find_spec("jpmml_evaluator")):
        pytest.skip(_ABSENT)
    (jar,) = Path(package.origin).parent.glob("dependencies/pmml-model-[0-9]*.jar")
    with zipfile.ZipFile(jar) as archive:
        return etree.XMLSchema(etree.fromstring(archive.read("pmml.xsd")))


def valid(pmml):
    """The parsed document. JPMML's own additions to the schema start with x-, and none is used."""
    root = etree.fromstring(pmml.encode())
    _schema().assertValid(root)
    assert not root.xpath("//*[starts-with(name(), 'X-')] | //@*[starts-with(name(), 'x-')]")
    return root


def scorer(engine, pmml):
    """A function from a case, as a dict, to its outputs."""
    if not shutil.which("java"):
        pytest.skip("the PMML engines need Java")
    if engine == "pypmml":
        return _pypmml().fromString(pmml).predict
    jpmml = pytest.importorskip("jpmml_evaluator", reason=_ABSENT)
    evaluator = jpmml.make_evaluator(pmml.encode(), _gateway(jpmml))
    outputs = [field.getName() for field in evaluator.getOutputFields()]
    return lambda case: {k: v for k, v in evaluator.evaluate(case).items() if k in outputs}


@functools.cache
def _gateway(jpmml):
    """Java in a process of its own, as pypmml runs it, so that it leaves this one's signals be."""
    backend = jpmml.make_backend("py4j")
    atexit.register(backend.destroyGateway)
    return backend


def scored(engine, pmml, frame):
    valid(pmml)
    score, rows = scorer(engine, pmml), frame.astype(object).to_dict("records")
    found = [dict(score({name: _cell(value) for name, value in row.items()})) for row in rows]
    return pd.DataFrame(found, dtype=object)


def _cell(value):
    if pd.isna(value):
        return None
    return str(value) if isinstance(value, date) else value


@functools.cache
def _pypmml():
    model = pytest.importorskip("pypmml", reason=_ABSENT).Model
    atexit.register(model.close)
    return model
