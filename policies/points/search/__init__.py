"""The search for lines and their points, on binned rows."""
