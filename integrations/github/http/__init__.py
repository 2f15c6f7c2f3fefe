"""Paced requests to GitHub's API, and what its errors mean. Start at `client.py`."""
