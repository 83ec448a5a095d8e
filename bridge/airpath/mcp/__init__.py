"""A Model Context Protocol server, through which an assistant flies. It needs the `mcp` extra."""
