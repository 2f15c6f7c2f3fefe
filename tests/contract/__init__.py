"""Stories that hold on every forge. A new forge passes them all, given a `repo` with the same verbs."""
