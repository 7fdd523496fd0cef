"""All-against-all search of protein sequences."""
