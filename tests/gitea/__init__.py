"""A real Gitea, and the verbs with which a test acts on it as people would."""
