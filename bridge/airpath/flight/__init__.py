"""Scenarios, the loop that flies them, and the scripting API."""
