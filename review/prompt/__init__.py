"""Fits code and guidance into a prompt."""
