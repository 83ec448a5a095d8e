"""Ready-made experiments. Each is a few scripted flights, a table, and a folder that replays."""
