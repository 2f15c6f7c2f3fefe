"""Turns one file's text into facts, with no name resolved. Start at `extract.py`."""
