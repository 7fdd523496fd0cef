"""The ways in which a table can hold data, and the roles that its columns then have."""

ARRANGEMENTS = {
    "matrix": "Matrix of pair values",
    "edges": "List of pairs",
    "long": "A row for each word or value",
    "words": "Grid of words",
    "cognates": "Grid of cognate sets",
    "features": "Grid of features",
}
GRIDS = ("words", "cognates", "features")

SHARED_ROLES = frozenset(("data", "cognates", "attribute", "ignore"))
"""Any number of columns can have these."""

_EXTRAS = {"attribute": "Attribute", "ignore": "Not used"}
EDGE_ROLES = {"first": "First item", "second": "Second item", "value": "Value", "ignore": "Not used"}
LONG_ROLES = {
    "language": "Language",
    "meaning": "Meaning",
    "form": "Word",
    "cognate": "Cognate set",
    "loan": "Loan",
    "feature": "Feature",
    "value": "Feature's value",
    **_EXTRAS,
}


def grid_roles(arrangement: str | None, transposed: bool) -> dict[str, str]:
    """One column labels the rows, and each data column is what the rows are not."""
    topic = "Feature" if arrangement == "features" else "Meaning"
    if transposed:
        return {"labels": f"{topic}s", "data": "Language", "cognates": "Cognate sets", "ignore": "Not used"}
    return {"labels": "Languages", "data": topic, **_EXTRAS}
