"""A state machine that plays pull requests' histories against the daemon, and looks for wrong greens."""
