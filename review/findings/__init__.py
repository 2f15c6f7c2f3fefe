"""Locates findings, merges duplicates, and carries them from one review to the next."""
