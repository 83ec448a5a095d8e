"""The run folder: what a flight leaves behind."""
