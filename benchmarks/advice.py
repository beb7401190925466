"""Is a consultation's advice calibrated partway through?

Run `python -m benchmarks.advice`. Each model is fitted on half of a table, with every test priced
at 1 and every error at 100, and is consulted on cases from the other half.
"""

import argparse
import warnings
from collections.abc import Iterator
from functools import cache

import attrs
import numpy as np
import pandas as pd

from domains import load
from evaluators import Costs
from policies import PolicyClassifier
from policies.model.advice import Advice
from policies.model.consultation import Consultation
from policies.model.fitted import Fitted
from rulelearn import InputWarning

TABLES = ("heart-cleveland", "breast-cancer-wisconsin", "credit-approval", "vote", "car", "echoes")
POLICIES = ("auto", "hill-climb", "points", "cs-tree", "flowchart", "cs-bayes", "adaptive")
STAGES = ("nothing known", "one test", "two tests", "half hidden", "all known")
ERROR = 100


def echoes(rows: int, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    """Simulated: two causes, each measured three times over, so that attributes go together."""
    causes = rng.normal(size=(rows, 2))
    X = pd.DataFrame(causes.repeat(3, axis=1) + rng.normal(0, 0.4, (rows, 6)), columns=[*"abcdef"])
    ill = causes.sum(axis=1) + rng.logistic(0, 0.3, rows) > 0.6
    return X.round(1), pd.Series(np.where(ill, "ill", "well"))


def priced(X: pd.DataFrame, y: pd.Series) -> Costs:
    labels = y.unique().tolist()
    errors = {(true, other): ERROR for true in labels for other in labels if true != other}
    return Costs(errors, tests=dict.fromkeys(X.columns, 1))


def without_patterns(fitted: Fitted) -> Fitted:
    """Its rules and their counts alone, as in a model file of format 1."""
    return attrs.evolve(fitted, model=attrs.evolve(fitted.model, patterns=None))


def consulted(
    fitted: Fitted, X: pd.DataFrame, y: pd.Series, rng: np.random.Generator
) -> pd.DataFrame:
    """A row for each case and stage: what the advice said, and what came true."""

    @cache
    def after(results: tuple[tuple[str, object], ...]) -> Consultation:
        return after(results[:-1]).with_results(results[-1:]) if results else Consultation(fitted)

    def stages(case: pd.Series, label: object) -> Iterator[dict[str, object]]:
        results: tuple[tuple[str, object], ...] = ()
        for stage in STAGES[:3]:
            advice = after(results).advice
            if not advice.order:
                yield _record(stage, advice, label)
                break
            results += ((test := advice.order[0], None if pd.isna(case[test]) else case[test]),)
            then = after(results).advice.prediction
            yield _record(stage, advice, label) | {
                "saving": next(one.saving for one in advice.alternatives if one.test == test),
                "saved": ERROR * (int(then == label) - int(advice.prediction == label)),
            }
        for stage, known in zip(STAGES[3:], (case[rng.random(len(case)) < 0.5], case), strict=True):
            yield _record(stage, Consultation(fitted).with_known(known).advice, label)

    cases = zip(X.astype(object).iterrows(), y, strict=True)
    return pd.DataFrame([row for (_, case), label in cases for row in stages(case, label)])


def _record(stage: str, advice: Advice, label: object) -> dict[str, object]:
    """The chance given to the decision so far, and whether it was right."""
    chance = (advice.probabilities or {})[advice.prediction]
    return {"stage": stage, "chance": chance, "right": advice.prediction == label}


def calibration_error(records: pd.DataFrame) -> float:
    """The mean gap between chance and outcome, over ten bins of equal width."""
    gaps = (records["chance"] - records["right"]).groupby(np.minimum(records["chance"] // 0.1, 9))
    return float(gaps.sum().abs().sum() / len(records))


def summary(records: pd.DataFrame) -> pd.Series:
    errors = {s: calibration_error(own) for s, own in records.groupby("stage", sort=False)}
    sure = records[(records["chance"] >= 0.95) & (records["stage"] != STAGES[-1])]
    shares = pd.Series(errors).reindex(STAGES).to_dict() | {"right at 95%+": sure["right"].mean()}
    return pd.concat([100 * pd.Series(shares), records[["saving", "saved"]].mean()])


def by_chance(records: pd.DataFrame) -> pd.Series:
    """The mean errors when outcomes are drawn from the stated chances."""
    draws = np.random.default_rng(0).random((50, len(records))) < records["chance"].to_numpy()
    return pd.DataFrame([summary(records.assign(right=own)) for own in draws]).mean()[[*STAGES]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policies", nargs="+", default=POLICIES)
    parser.add_argument("--cases", type=int, default=150, help="held out from a table, at most")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore", InputWarning)
    found: dict[str, list[pd.DataFrame]] = {}
    for name in TABLES:
        rng = np.random.default_rng(options.seed)
        X, y = echoes(2000, rng) if name == "echoes" else ((data := load(name)).X, data.y)
        train, held = np.array_split(rng.permutation(len(X)), 2)
        held = held[: options.cases]
        for policy in options.policies:
            model = PolicyClassifier(policy, priced(X, y)).fit(X.iloc[train], y.iloc[train])
            models = {policy: model.fitted_}
            if policy == "auto":
                models["auto, format 1"] = without_patterns(model.fitted_)
            for label, own in models.items():
                hiding = np.random.default_rng([options.seed, 1])
                records = consulted(own, X.iloc[held], y.iloc[held], hiding)
                found.setdefault(label, []).append(records)
    table = {label: summary(pd.concat(own, ignore_index=True)) for label, own in found.items()}
    print(pd.DataFrame(table).T.round(1).to_string())
    print("\nThe calibration error of chances that are exactly right, by sampling alone:")
    noise = [by_chance(pd.concat(own, ignore_index=True)) for own in found.values()]
    print(pd.DataFrame(noise).mean().round(1).to_string())


if __name__ == "__main__":
    main()
