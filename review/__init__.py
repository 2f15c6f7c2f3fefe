"""The pure core: values and policy, with no input or output. Start at `policy/decide.py`."""
