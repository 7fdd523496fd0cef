"""Finding clusters in the edges of a map, and judging them."""
