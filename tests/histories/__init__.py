"""A state machine that plays pull requests' histories against the daemon, and looks for a gate that is wrongly green."""
