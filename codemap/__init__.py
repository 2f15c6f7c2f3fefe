"""A map of definitions and calls. Facts are kept for each blob; names are resolved when asked. Start at `atlas.py`."""
