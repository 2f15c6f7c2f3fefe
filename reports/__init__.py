"""Every message that is shown to a person."""
