"""What computes the physics, and who flies the aircraft."""
