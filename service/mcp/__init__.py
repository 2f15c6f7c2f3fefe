"""The MCP server for coding agents. Start at `tools.py`."""
