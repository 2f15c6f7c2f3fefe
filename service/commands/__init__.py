"""`/tercet` commands in comments on a pull request. Start at `listener.py`."""
