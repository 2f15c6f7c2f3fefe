"""Analyses a whole repository: its parts, entry points, and unused or untested code. Start at `call_graph.py`."""
