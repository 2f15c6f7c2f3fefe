"""A map of definitions and calls. Facts are kept by blob, and names resolved when asked. Start at `code_map.py`."""
