"""The default policy: the lowest-cost short rule list that we can find."""
