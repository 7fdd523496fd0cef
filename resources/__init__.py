"""Icons, example maps and land outlines."""
