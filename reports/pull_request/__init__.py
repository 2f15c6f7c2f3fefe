"""What Tercet writes on a pull request."""
