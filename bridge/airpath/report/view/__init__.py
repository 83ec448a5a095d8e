"""The 3D view of a flight. Python lays out the data, and the scripts in `static` draw it."""
