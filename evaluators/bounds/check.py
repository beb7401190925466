"""One error cap, as some later rows show it."""

from typing import Any

import attrs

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

    def as_dict(self) -> dict[str, Any]:
        return attrs.asdict(self) | {"exceeded": self.exceeded}
