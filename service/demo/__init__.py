"""What `tercet demo` shows: a sample repository, and a Gitea to put it on."""
