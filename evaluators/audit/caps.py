"""What later rows show of the errors that a certificate caps."""

from evaluators.bounds import Certificate
from evaluators.bounds.check import BROKEN, OVER, UNSETTLED, UNTESTED, WITHIN, CapCheck
from evaluators.outcome import Outcome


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
