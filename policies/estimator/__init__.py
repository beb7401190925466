"""The scikit-learn estimator that runs any policy."""

from rulelearn import released

__getattr__ = released.forwarding(__name__)
