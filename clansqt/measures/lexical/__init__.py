"""Measures on word lists: by cognate judgements, or by the sounds of the words."""
