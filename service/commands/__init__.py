"""`/tercet` commands, and the forge's own buttons, on a pull request. Start at `listener.py`."""
