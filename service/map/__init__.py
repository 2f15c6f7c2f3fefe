"""Answers questions about code from its map, for the command line and the MCP server."""
