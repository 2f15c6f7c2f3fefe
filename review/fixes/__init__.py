"""Turns what the fixer wrote into fixes that apply, each alone and all together."""
