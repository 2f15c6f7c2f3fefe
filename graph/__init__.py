"""One review as a LangGraph. Start at `wiring.py`."""
