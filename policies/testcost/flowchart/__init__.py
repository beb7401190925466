"""`flowchart`: a small tree of tests, of least test plus error cost."""
