"""From flags and arguments to tables, costs and policies."""
