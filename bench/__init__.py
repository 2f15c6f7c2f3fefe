"""Benchmarks. Each runs as `python -m bench.NAME`, and prints its figures beside their targets."""
