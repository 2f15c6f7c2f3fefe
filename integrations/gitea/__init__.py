"""Gitea, through its REST API. Start at `forge.py`."""
