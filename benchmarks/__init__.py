"""Reruns other learners beside this project and writes the tables in docs/benchmarks.md."""
