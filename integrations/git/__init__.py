"""Changes and their code, read from git objects or from a patch."""
