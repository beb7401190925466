"""From flags to tables, costs, policies and rates, and the checks on output files."""
