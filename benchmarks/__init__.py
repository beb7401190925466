"""Reruns other learners beside this project, for the tables in docs/reference/benchmarks.md."""
