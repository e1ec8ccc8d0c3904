"""Run with `python -m benchmarks`; see docs/speed.md."""
