"""Local search for the cheapest rule list on binned rows."""
