"""Works out which definition a name or a call refers to. Start at `resolver.py`."""
