"""A team's rules file and guides. Start at `load.py`."""
