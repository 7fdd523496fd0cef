"""Finding items, and narrowing a document to some of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.model.arrays import Rows, as_rows, mask_of, places_of, rows_of
from clansqt.model.document import Document
from clansqt.model.scope import Scope, Subset

_SECONDS_A_NAME = 1.0
_BLOCK = 20_000


def matching(texts: Sequence[str], query: str, *, pattern: bool = False, match_case: bool = False) -> Rows:
    """The texts that hold the query, taken literally or as a regular expression."""
    import regex

    flags = 0 if match_case else regex.IGNORECASE | regex.FULLCASE
    folded = query if match_case else query.casefold()
    found: list[bool] = []
    try:
        search = regex.compile(query, flags).search if pattern else None
        for start in range(0, len(texts), _BLOCK):
            report("Searching", start, len(texts))
            block = texts[start : start + _BLOCK]
            if search:
                found += [bool(search(text, concurrent=True, timeout=_SECONDS_A_NAME)) for text in block]
            else:
                found += [folded in (text if match_case else text.casefold()) for text in block]
    except regex.error as error:
        raise UserError(f"This is not a regular expression: {error}.") from error
    except TimeoutError as error:
        raise UserError("This regular expression takes too long. Avoid nested repeats.") from error
    return rows_of(np.array(found, dtype=bool))


def listed(texts: Sequence[str], lines: Sequence[str]) -> tuple[Rows, list[str]]:
    """The texts that the lines name, and the lines that name none.

    A line names a text by the whole of it, by its first word, or by a field of that word between
    bars, as in `sp|P12345|NAME`. Case counts only where it tells texts apart.
    """
    exact: dict[str, list[int]] = {}
    for row, text in enumerate(texts):
        word = text.split(maxsplit=1)[0] if text.strip() else ""
        for key in {text.strip(), word, *word.split("|")}:
            exact.setdefault(key, []).append(row)
    loose: dict[str, list[int]] = {}
    for key, rows in exact.items():
        loose.setdefault(key.casefold(), []).extend(rows)
    keys = [key for line in lines if (key := line.strip().removeprefix(">"))]
    found = {key: exact.get(key) or loose.get(key.casefold(), []) for key in keys}
    named = np.unique([row for rows in found.values() for row in rows])
    return as_rows(named), [key for key, rows in found.items() if not rows]


def with_neighbours(document: Document, rows: Rows) -> Rows:
    edges, chosen = document.edges, mask_of(rows, document.size)[document.rows]
    grown = chosen.copy()
    grown[edges.second[chosen[edges.first]]] = True
    grown[edges.first[chosen[edges.second]]] = True
    return document.rows[grown]


def with_connected(document: Document, rows: Rows) -> Rows:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    edges, chosen = document.edges, mask_of(rows, document.size)[document.rows]
    links = coo_array((np.ones(len(edges), np.int8), (edges.first, edges.second)), (edges.size, edges.size))
    component = connected_components(links, directed=False)[1]
    return document.rows[np.isin(component, component[chosen])]


def singletons(document: Document) -> Rows:
    return document.rows[document.edges.degrees() == 0]


def leaving_out(document: Document, rows: Rows) -> Document:
    """Reversibly: the items stay in the document, but not in its map, views and analyses."""
    narrowed = document.changed(scope=replace(document.scope, left_out=np.union1d(document.scope.left_out, rows)))
    if not len(narrowed.rows):
        raise UserError("That would leave no items.")
    return narrowed


def without(document: Document, rows: Rows) -> Document:
    """With the items removed for good."""
    leaving_out(document, rows)
    kept = rows_of(~mask_of(rows, document.size))
    places = places_of(kept, document.size)

    def renumbered(old: Rows) -> Rows:
        return places[old][places[old] >= 0]

    def texts(old: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(old.__getitem__, kept.tolist()))

    subsets = tuple(
        Subset(renumbered(each.rows), None if each.outer_positions is None else each.outer_positions[kept])
        for each in document.scope.subsets
    )
    return document.changed(
        names=texts(document.names),
        pairs=document.pairs.restricted(kept),
        sequences=document.sequences and texts(document.sequences),
        attributes=tuple(each.take(kept) for each in document.attributes),
        positions=None if document.positions is None else document.positions[kept],
        scope=Scope(renumbered(document.scope.left_out), subsets),
        group_sets=tuple(
            replace(each, groups=tuple(replace(group, rows=renumbered(group.rows)) for group in each.groups))
            for each in document.group_sets
        ),
    )
