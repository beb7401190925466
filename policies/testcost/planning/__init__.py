"""The search for the cheapest tree of tests, for `flowchart` and for `adaptive`."""
