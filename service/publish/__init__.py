"""Puts a review on its pull request. Start at `publisher.py`."""
