"""Live cluster maps from pairwise similarities."""
