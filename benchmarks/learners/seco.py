"""The separate-and-conquer learner of mlrl-seco, for two classes, the second being the target."""

import numpy as np
from mlrl.seco import SeCoClassifier

from benchmarks.learners.common import clocked, numbers
from benchmarks.task import Answer, Fold, nominal


def run(fold: Fold) -> Answer:
    # Its own layouts: columns to learn from, rows to predict. Converting is then off the clock.
    train = np.asfortranarray(numbers(fold.X).to_numpy(dtype=np.float32))
    unseen = np.ascontiguousarray(numbers(fold.unseen).to_numpy(dtype=np.float32))
    nominals = [index for index, name in enumerate(fold.X) if nominal(fold.X[name])]
    model = SeCoClassifier(random_state=1)
    _, seconds = clocked(model.fit, train, fold.codes[:, None], nominal_feature_indices=nominals)
    return Answer(
        seconds=seconds,
        predicted=model.predict(unseen).ravel(),
        rules=model.model_.get_num_used_rules(),
    )
