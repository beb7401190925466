"""The classifier's methods that write it in another language."""

from policies.estimator.base import HasFitted
from rulelearn.notation.exports import exporter


class ExportMixin(HasFitted):
    def to_text(self) -> str:
        """The rules, a tree's paths or a scorecard, as text to edit and give to `with_rules`."""
        return exporter("text")(self.fitted_)

    def to_sql(self, *, dialect: str = "sqlite", table: str = "cases", proba: bool = False) -> str:
        """The model as a SELECT that adds the column `prediction`.

        Rules add `rule` and any `rule_name`, and a scorecard adds `total` and any `risk`.

        Parameters
        ----------
        dialect
            `"sqlite"`, `"duckdb"` or `"postgres"`.
        table
            The table to select from. It may be qualified, as `sales.orders`.
        proba
            Whether to add a column `p(CLASS)` with the probability of each class.
        """
        return exporter("sql", dialect=dialect, table=table, proba=proba)(self.fitted_)

    def to_pmml(self, *, proba: bool = False) -> str:
        """The model as a PMML 4.4 document, whose output fields are the columns of `to_sql`.

        Parameters
        ----------
        proba
            Whether to add a field `p(CLASS)` with the probability of each class.
        """
        return exporter("pmml", proba=proba)(self.fitted_)

    def to_mermaid(self) -> str:
        """A tree, or a rule list as a chain of questions, as a flowchart in Mermaid's language."""
        return exporter("mermaid")(self.fitted_)
