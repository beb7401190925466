"""The `points` policy: the scorecard of least expected cost that we can find."""
