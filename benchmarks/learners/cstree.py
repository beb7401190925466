"""Empulse's cost-sensitive tree, for two classes."""

from empulse.models import CSTreeClassifier

from benchmarks.learners.common import clocked, one_hot
from benchmarks.task import Answer, Fold


def run(fold: Fold) -> Answer:
    train, unseen = one_hot(fold)
    (_, false_alarm), (miss, _) = fold.task.matrix.tolist()
    model = CSTreeClassifier(fp_cost=false_alarm, fn_cost=miss, random_state=0)
    _, seconds = clocked(model.fit, train, fold.codes)
    return Answer(seconds=seconds, predicted=model.predict(unseen), rules=int(model.get_n_leaves()))
