"""Runs that need no database: one review, an audit or an evaluation. Start at `run.py`."""
