"""Answers in words to what people write to Tercet. `intake.py` queues a comment, and `job.py` answers it."""
