"""What the records hold: all of a document that the standard blocks cannot.

A field of `Document` is a record of its own, under its name, unless one of the classes here covers it.
Their names and fields are part of the file format.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

from clansqt.formats.clans.listing import Listing
from clansqt.formats.clans.sources import with_relative_paths, without_home
from clansqt.model.arrays import Floats, Rows, as_rows
from clansqt.model.document import Document
from clansqt.model.edges import EdgeRule
from clansqt.model.groups import GroupSet
from clansqt.model.pairs import Kind, PairList


@dataclass(frozen=True)
class Items:
    """The names and sequences that `<seq>` had to change, by row."""

    names: tuple[tuple[int, str], ...]
    sequences: tuple[tuple[int, str], ...]
    has_sequences: bool


@dataclass(frozen=True)
class Values:
    """The pairs as read. A column of None is the same as in the standard block."""

    size: int
    kind: Kind
    is_matrix: bool
    best_only: bool
    first: Rows | None
    second: Rows | None
    values: Floats | None
    rule: EdgeRule


@dataclass(frozen=True)
class Start:
    """`<pos>` is not a layout."""

    has_positions: bool
    laid_out: bool


@dataclass(frozen=True)
class Sets:
    """The sets of groups around the active one."""

    before: tuple[GroupSet, ...]
    active_name: str
    after: tuple[GroupSet, ...]


@dataclass(frozen=True)
class Subject:
    hint: Any
    words: str
    needs: tuple[str, ...] = ()


_COVERED = ("names", "sequences", "pairs", "rule", "positions", "laid_out", "group_sets", "active_set")
OWN_RECORD = {each.name: each for each in fields(Document) if each.name not in _COVERED}
_HINTS = get_type_hints(Document)
_WORDS = {
    "scope": "the subset and the items left out",
    "style": "the appearance",
    "views": "the views' settings",
    "recipe": "the sources and the measure's options",
    "foreign": "the other programs' parameters",
    "rounds_done": "the count of rounds",
}
SUBJECTS = {
    "parameters": Subject(dict[str, str], "the copy of the parameters"),
    "items": Subject(Items, "the exact names and sequences", ("seq",)),
    "start": Subject(Start, "the mark that the map is not laid out", ("pos",)),
    "groups": Subject(GroupSet, "the empty groups and the label styles", ("seq", "seqgroups")),
    "sets": Subject(Sets, "the other sets of groups", ("seq",)),
    **{
        name: Subject(
            _HINTS[name], _WORDS.get(name, f"the {name}"), ("seq",) if name in ("attributes", "scope") else ()
        )
        for name in OWN_RECORD
    },
    "pairs": Subject(Values, "the pair values as they were read, and the edge rule", ("hsp", "att", "mtx")),
}
"""By the record's name, in the order of writing."""


def contents_of(
    document: Document,
    names: Sequence[str],
    sequences: Sequence[str],
    listing: Listing,
    parameters: Mapping[str, str],
    folder: Path,
) -> dict[str, Any]:
    """Each record's content, given what the standard blocks hold. Those with nothing to add are left out."""
    document = document.changed(notes=tuple(map(without_home, document.notes)))
    if document.recipe:
        document = document.changed(recipe=with_relative_paths(document.recipe, folder))
    contents: dict[str, Any] = {"parameters": dict(parameters), "pairs": _values(document, listing)}
    for name, described in OWN_RECORD.items():
        if getattr(document, name) is not described.default:
            contents[name] = getattr(document, name)
    items = Items(
        tuple(_differences(document.names, names)),
        tuple(_differences(document.sequences or sequences, sequences)),
        document.sequences is not None,
    )
    if items != Items((), (), any(sequences)):
        contents["items"] = items
    if document.positions is None or not document.laid_out:
        contents["start"] = Start(document.positions is not None, document.laid_out)
    sets, active = document.group_sets, document.active_set
    if document.groups.groups or document.groups.foreign:
        contents["groups"] = document.groups
    if len(sets) > 1 or document.groups.name != GroupSet().name:
        contents["sets"] = Sets(sets[:active], document.groups.name, sets[active + 1 :])
    return {name: contents[name] for name in SUBJECTS if name in contents}


def _differences(own: Sequence[str], listed: Sequence[str]) -> Iterator[tuple[int, str]]:
    return ((row, text) for row, (text, other) in enumerate(zip(own, listed, strict=True)) if text != other)


def _values(document: Document, listing: Listing) -> Values:
    pairs, rule = document.pairs, document.rule
    own = pairs.values if isinstance(pairs, PairList) else pairs.merged
    values = None if own is listing.values else np.asarray(own, np.float64)
    if not isinstance(pairs, PairList):
        return Values(pairs.size, pairs.kind, True, False, None, None, values, rule)
    first, second = (
        None if rows is listed or np.array_equal(rows, listed) else as_rows(rows)
        for rows, listed in ((pairs.first, listing.first), (pairs.second, listing.second))
    )
    return Values(pairs.size, pairs.kind, False, pairs.best_only, first, second, values, rule)
