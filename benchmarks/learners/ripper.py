"""Wittgenstein's RIPPER, for two classes, the second being the target."""

from wittgenstein import RIPPER

from benchmarks.learners.common import clocked
from benchmarks.task import Answer, Fold, nominal


def run(fold: Fold) -> Answer:
    # It tells kinds of column apart by dtype, and has no notion of a gap.
    texts = [name for name in fold.X if nominal(fold.X[name])]
    train, unseen = (
        X.astype(dict.fromkeys(texts, object)).fillna(dict.fromkeys(texts, "?"))
        for X in (fold.X.reset_index(drop=True), fold.unseen.reset_index(drop=True))
    )
    model = RIPPER(random_state=0)
    _, seconds = clocked(model.fit, train, fold.codes, pos_class=1)
    return Answer(seconds=seconds, predicted=model.predict(unseen), rules=len(model.ruleset_) + 1)
