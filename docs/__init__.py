"""The manual, which ships with the application."""
