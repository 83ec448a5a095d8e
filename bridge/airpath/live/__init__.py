"""Flying in real time from a ground station."""
