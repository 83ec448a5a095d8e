"""What an aircraft will do, worked out without flying it."""
