"""Other tools' findings, read from their own formats. Start at `load.py`."""
