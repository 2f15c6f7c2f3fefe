"""From assessments and findings to a verdict. Start at `decide.py`."""
