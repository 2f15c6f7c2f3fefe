"""GitHub, through PyGithub's requester. Start at `forge.py`."""
