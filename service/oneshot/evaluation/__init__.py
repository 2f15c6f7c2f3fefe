"""Runs the real graph over labelled changes, and says what it caught, what it cost, and where it lost the rest."""
