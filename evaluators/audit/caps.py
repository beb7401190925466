"""What later rows show of the errors that a certificate caps."""

import attrs

from evaluators.bounds import Certificate
from evaluators.outcome import Outcome
from rulelearn.base import Label

WITHIN, UNSETTLED, OVER, BROKEN, UNTESTED = "within", "unsettled", "over", "broken", "untested"


@attrs.frozen
class CapCheck:
    """One cap on some rows: `errors` in `cases`, their `rate`, and its 95% interval.

    The `status` is "within" if the whole interval is, and "broken" if it is all above the cap.
    Between those it is "unsettled" or "over", as the rate is; and "untested" without a case.
    """

    true: Label
    predicted: Label
    max_rate: float
    rate_of: str
    cases: float
    errors: float
    rate: float
    low: float
    high: float
    status: str

    @property
    def exceeded(self) -> bool:
        return self.status in (OVER, BROKEN)


def check_caps(certificate: Certificate | None, outcome: Outcome) -> list[CapCheck]:
    if certificate is None:
        return []
    checks, of = [], certificate.rate_of
    for (true, predicted), cap in certificate.max_rate.items():
        row, column = outcome.cell(true, predicted)
        cases = outcome.cases if of == "all" else float(outcome.confusion[row].sum())
        rate = outcome.rate(true, predicted, of=of)
        low, high = outcome.rate_interval(true, predicted, of=of)
        if rate > cap * (1 + 1e-9):
            status = BROKEN if low > cap else OVER
        else:
            status = UNTESTED if not cases else WITHIN if high <= cap else UNSETTLED
        errors = float(outcome.confusion[row, column])
        checks.append(CapCheck(true, predicted, cap, of, cases, errors, rate, low, high, status))
    return checks
