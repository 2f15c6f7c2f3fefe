"""Works out which words a rename changes, and which it is unsure of. Start at `plan.py`."""
