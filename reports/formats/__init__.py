"""A whole review in each output format."""
