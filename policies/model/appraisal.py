"""One case's chances, the risk of its action, and what each test is expected to save."""

from functools import cached_property

import attrs
import numpy as np

from evaluators import Offer
from evaluators.protocols import Appraising, forecasts, savings_of
from policies.model.fitted import Fitted
from rulelearn import Cases
from rulelearn.base import Array, Floats, Label, Mask
from rulelearn.rules.forecast import Forecast

_NOISE = 1e-9  # of what is at stake


@attrs.frozen(eq=False)
class Appraisal:
    """`untried` marks the attributes whose gaps only stand for a test not yet run.

    `amounts` has one row, with those of the per-row costs. An unknown one is NaN.
    """

    fitted: Fitted
    case: Cases
    untried: Mask
    amounts: Floats

    @cached_property
    def action(self) -> int:
        return int(self.fitted.model.predict(self.case)[0])

    @property
    def probabilities(self) -> dict[Label, float] | None:
        if self._forecast is None:
            return None
        return dict(zip(self.fitted.classes, self._forecast.chances.tolist(), strict=True))

    @property
    def risk(self) -> float | None:
        return None if self._risks is None else float(self._risks[self.action])

    @property
    def cheaper(self) -> Label | None:
        """The action of least risk, if that is not the model's, and no error cap holds it back."""
        if (risks := self._risks) is None or self.fitted.certificate:
            return None
        less = risks[self.action] - risks.min() > _NOISE * np.abs(risks).sum()
        return self.fitted.actions[risks.argmin()] if less else None

    def savings(self, offer: Offer) -> Floats:
        """By attribute, at least 0; NaN where nothing tells."""
        model, names = self.fitted.model, self.case.schema.names
        forecast, own = self._forecast, bool(forecasts(model))
        if isinstance(model, Appraising) and not (own and self._risks is not None):
            saved = np.maximum(savings_of(model, self.case, offer)[0], 0.0)
        else:
            saved = np.zeros(len(names))
            for place in np.flatnonzero(offer.wanting[0]).tolist():
                if forecast and (results := forecast.results.get(names[place])):
                    saved[place] = self._saving(place, *results)
                elif names[place] in self._needed and not (forecast and own):
                    saved[place] = np.nan
        return np.where(np.isin(names, getattr(model, "amounts", ())), np.nan, saved)

    @cached_property
    def _needed(self) -> set[str]:
        return set(self.fitted.needed)

    @cached_property
    def _forecast(self) -> Forecast | None:
        """The model's own, or else one in which each result depends on the class alone."""
        model, training = self.fitted.model, self.fitted.training
        if (proba := self.fitted.proba_if_any(self.case)) is None:
            return None
        if forecasts(model):
            return model.forecast_tests(self.case, self.untried)
        results = {
            counted.name: (np.array(counted.values), np.array(counted.counts) + _NOISE)
            for counted in (training.results if training else ())
            if counted.values
        }
        return Forecast.of(np.asarray(proba)[0], results)

    @cached_property
    def _risks(self) -> Floats | None:
        """By action."""
        if self._forecast is None or np.isnan(self.amounts).any():
            return None
        return self.fitted.matrix().risks(self._forecast.chances[None], self.amounts)[0]

    def _saving(self, place: int, values: Array, joint: Floats) -> float:
        """What the model's action after each result saves on its action now, by their chances."""
        copies = self.case.take(np.zeros(len(values), dtype=int))
        columns = list(copies.columns)
        columns[place] = values.astype(float if self.case.schema.attributes[place].ordered else int)
        after = self.fitted.model.predict(attrs.evolve(copies, columns=tuple(columns)))
        rows = np.flatnonzero(after != self.action)
        risks = self.fitted.matrix().risks(joint[rows], self.amounts)
        saved = (risks[:, self.action] - risks[np.arange(len(rows)), after[rows]]).sum()
        return 0.0 if saved <= _NOISE * np.abs(risks).sum() else float(saved)
