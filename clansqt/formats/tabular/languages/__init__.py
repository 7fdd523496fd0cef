"""Spreadsheets of words, cognate judgements or features."""
