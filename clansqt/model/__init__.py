"""The document and the raw data that it is made from."""
