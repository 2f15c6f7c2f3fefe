"""Finds definitions by what they do: by their words, and by how close their embeddings are to a question's."""
