"""The outer loop: poll, record, queue, work. Start at `app.py`."""
