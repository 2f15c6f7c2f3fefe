"""Adds Tercet's MCP server to the settings of coding agents, and takes it out again."""
