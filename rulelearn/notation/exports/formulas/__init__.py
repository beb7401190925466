"""The arithmetic of a model, written once for SQL and PMML."""
