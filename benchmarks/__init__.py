"""Accuracy and speed measurements. Each runs as `python -m benchmarks.NAME`."""
