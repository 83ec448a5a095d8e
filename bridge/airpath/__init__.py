"""Fly real ArduPilot firmware against JSBSim physics in air that can be replayed."""
