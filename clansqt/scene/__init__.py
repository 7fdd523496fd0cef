"""What to draw, as arrays."""
