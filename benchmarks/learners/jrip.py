"""Weka's RIPPER, on rows reweighted by the cost matrix."""

import jpype
import pandas as pd

from benchmarks.learners.common import clocked, numbers
from benchmarks.task import Answer, Fold, nominal


def run(fold: Fold, *, jar: str) -> Answer:
    if not jpype.isJVMStarted():
        jpype.startJVM("-XX:+UseSerialGC", "-Djava.awt.headless=true", classpath=[jar])
    weka = jpype.JPackage("weka").classifiers
    rows = "; ".join(" ".join(map(str, row)) for row in fold.task.matrix.tolist())
    model = weka.meta.CostSensitiveClassifier()
    model.setClassifier(weka.rules.JRip())
    model.setCostMatrix(weka.CostMatrix.parseMatlab(f"[{rows}]"))
    _, seconds = clocked(model.buildClassifier, _instances(fold.X, fold.y))
    no_labels = pd.Series(index=fold.unseen.index, dtype=fold.y.dtype)
    unseen = _instances(fold.unseen, no_labels)
    rules = model.getClassifier().getRuleset()
    return Answer(
        seconds=seconds,
        predicted=[model.classifyInstance(unseen.instance(i)) for i in range(len(no_labels))],
        rules=int(rules.size()),
        conditions=sum(int(rules.elementAt(i).size()) for i in range(rules.size())),
    )


def _instances(X: pd.DataFrame, y: pd.Series) -> jpype.JObject:
    """Pass the table as ARFF text of codes, so that no name needs quoting."""
    table = X.assign(**{"class": y})
    header = "".join(
        f"@attribute a{index} {_arff_type(table[name])}\n" for index, name in enumerate(table)
    )
    body = numbers(table).to_csv(header=False, index=False, na_rep="?", float_format="%.17g")
    text = jpype.JClass("java.io.StringReader")(f"@relation r\n{header}@data\n{body}")
    instances = jpype.JClass("weka.core.Instances")(text)
    instances.setClassIndex(X.shape[1])
    return instances


def _arff_type(column: pd.Series) -> str:
    if not nominal(column):
        return "numeric"
    return "{" + ",".join(map(str, range(len(column.cat.categories)))) + "}"
