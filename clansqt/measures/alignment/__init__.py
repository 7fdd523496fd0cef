"""Word alignment of parallel texts, and what its links say about word order."""
