"""Scripted games, filmed or simulated, for the tests and benchmarks. It is not in the wheel."""
