"""One module per command or group, each with a `register(app)`."""
