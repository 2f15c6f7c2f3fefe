"""GitLab, through python-gitlab. Start at `forge.py`."""
