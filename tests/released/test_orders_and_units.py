"""A model that f5b9d16 stored, with an ordered Categorical, 0 and 1, and a duration."""

from pathlib import Path

import pandas as pd
import pytest

from policies import PolicyClassifier
from rulelearn import InputWarning


def test_it_keeps_its_text_and_its_answers():
    model = PolicyClassifier.load(Path(__file__).with_name("orders-and-units.json"))
    later = pd.DataFrame(
        {
            "g": pd.Categorical(list("AFEEC"), list("ABCDEF"), ordered=True),
            "smoker": [1, 1, 2, 1, 0],
            "wait": pd.to_timedelta([10, 10, 10, 10, 160], "min"),
        }
    )
    for edited in (model, model.with_rules(model.to_text())):
        assert "IF g in {D, E} AND smoker = 1 THEN bad" in edited.to_text()
        with pytest.warns(InputWarning, match="never saw: 'A', 'F'") as caught:
            assert edited.predict(later).tolist() == ["ok", "ok", "ok", "bad", "bad"]
        assert len(caught) == 1
