"""The steps of a review. `graph/wiring.py` connects them."""
