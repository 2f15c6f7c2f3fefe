"""The code map as people and coding agents ask it. It needs no settings, database or model."""
