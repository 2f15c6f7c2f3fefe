"""What people and operators do, whether through a comment, the console or the command line."""
