"""ArduPilot SITL: its process, the JSON link, MAVLink, and what a binary supports."""
