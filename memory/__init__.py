"""What a repository's earlier reviews and people have taught."""
