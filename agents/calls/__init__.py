"""How a model is called: turns and repairs, the budget, the caches and the record. Start at `query.py`."""
