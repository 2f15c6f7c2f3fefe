"""Reads lock files, and lists what a change does to the packages in them."""
