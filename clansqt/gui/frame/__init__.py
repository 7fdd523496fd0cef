"""What features plug into: the shell with its commands and panels, and the workbench with its jobs."""
