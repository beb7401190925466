"""All that `evaluate` found, as lines of text and as JSON."""

from typing import Any

import attrs

from evaluators import Outcome, ShareLimit
from evaluators.audit.caps import check_caps
from evaluators.audit.table import Audit
from evaluators.bounds import Certificate
from evaluators.bounds.check import CapCheck
from evaluators.buying import Buying
from policies.model.billing import Bill
from policies.model.display import EITHER_WAY
from policies.model.limits import limits_checked
from rulelearn.base import quoted
from rulelearn.base.percents import percent
from rulelearn.data import Sampling
from rulelearn_cli.views.advice import buying_lines
from rulelearn_cli.views.audits import audit_lines
from rulelearn_cli.views.certainty import cap_lines, share_span
from rulelearn_cli.views.edits import RuleEdit
from rulelearn_cli.views.models import bill_data, outcome_lines, sampling_data


@attrs.frozen(eq=False, kw_only=True)
class Evaluation:
    """A model's `outcome` on some rows.

    With `buying`, it includes the tests bought on those `terms` and with that `seed`. Otherwise a
    priced model has the `bill` of a consultation, and its outcome `billed`. The `certificate` is
    the model's before any `edit`.
    """

    outcome: Outcome
    buying: Buying | None
    terms: dict[str, Any]
    seed: int
    bill: Bill | None
    billed: Outcome | None
    edit: RuleEdit | None
    audit: Audit | None
    certificate: Certificate | None
    limits: tuple[ShareLimit, ...]
    sampling: Sampling | None
    notes: list[str]

    @property
    def caps(self) -> list[CapCheck]:
        """A cap that was certified on a consultation is checked on one."""
        consulted = self.certificate and self.certificate.terms and self.billed
        return check_caps(self.certificate, consulted or self.outcome)

    @property
    def certified(self) -> bool:
        """Whether the model that was measured has a certificate that was met."""
        return bool(self.certificate and self.certificate.met and not self.edit)

    def cap_lines(self) -> list[str]:
        if self.certificate is None:
            return []
        lines = cap_lines(self.caps, self.certificate.met, edited=bool(self.edit))
        if self.certificate.terms and self.billed:
            lines.append("  These figures are of the whole consultation, as the cap is.")
        return lines

    @property
    def limit_checks(self) -> list[dict[str, Any]]:
        return limits_checked(self.limits, self.outcome, *filter(None, [self.billed]))

    def limit_lines(self) -> list[str]:
        return [
            f"Capacity: at most {percent(one['most'])} of cases may get {quoted(one['action'])}. "
            f"Here {one['share']:.2%} do (95% interval "
            f"{share_span(one['share_low'], one['share_high'])})"
            + (", which is over the limit by more than chance explains." if one["over"] else ".")
            + EITHER_WAY * bool(self.billed)
            for one in self.limit_checks
        ]

    def buying_lines(self) -> list[str]:
        return buying_lines(self.buying, **self.terms) if self.buying else []

    def lines(self, source: str) -> list[str]:
        own = outcome_lines(self.outcome, source, self.bill, self.sampling, self.billed)
        lines = _paragraphs(
            self.buying_lines(), [*self.notes, *own], self.cap_lines(), self.limit_lines()
        )
        groups = audit_lines(self.audit) if self.audit else []
        return _paragraphs(self.edit.around(lines) if self.edit else lines, groups)

    def as_dict(self, source: str) -> dict[str, Any]:
        figures = self.outcome.as_dict()
        if self.buying:
            figures = {**self.terms, "seed": self.seed, **self.buying.as_dict()}
        figures["cost_ranges"] = self.outcome.cost_ranges()
        if self.bill and (billed := self.billed):
            limits = {"cost_low": billed.cost_low, "cost_high": billed.cost_high}
            others = {"errors": billed.errors(), "cost_ranges": billed.cost_ranges()}
            figures["with_tests"] = bill_data(self.bill, figures) | limits | others
        figures["caps"] = [cap.as_dict() | {"certified": self.certified} for cap in self.caps]
        figures["limits"] = self.limit_checks
        if self.edit and self.edit.billed:
            figures["with_tests"] |= self.edit.billed.as_dict()
        for part in (self.edit, self.audit):
            figures |= part.as_dict() if part else {}
        figures |= {"source": source, "sampling": sampling_data(self.sampling)}
        return figures | {"notes": self.notes}


def _paragraphs(*parts: list[str]) -> list[str]:
    return [line for part in parts if part for line in ("", *part)][1:]
