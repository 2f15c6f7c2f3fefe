"""Reviews a whole project, or one feature of it, through the same graph as a change."""
