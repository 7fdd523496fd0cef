"""New sets of groups: from numbers, names, cluster files and other maps. The notes name what did not match."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.core.wording import counted
from clansqt.formats.files import InputFile, gather
from clansqt.formats.proteins.cluster_files import is_java_clusters, read_clusters
from clansqt.model.arrays import Rows, as_rows, mask_of, rows_of
from clansqt.model.document import Document
from clansqt.model.groups import GroupSet, coloured_set, groups_by_label
from clansqt.model.identifiers import NameIndex, first_word
from clansqt.model.recipe import Note

Grouping = tuple[Document, tuple[Note, ...]]

_LAST_BRACKET = r"(?!(?:(?!  | >|\x01).)*\[[^\]=]*\])"
"""The organism ends a title, as in "dismutase [Cu-Zn] [Zea mays]". NCBI joins the titles of identical proteins."""

PATTERNS = {
    "Organism in brackets": r"\[(?:organism=)?((?:\[[^\[\]]*\]|[^\[\]=])+)\]" + _LAST_BRACKET,
    "Genus in brackets": r"\[\[?(?:organism=)?(?:Candidatus )?([A-Z][a-z]+)\b" + _LAST_BRACKET,
    "UniProt organism (OS=)": r"OS=(.+?)(?= [A-Z]{2}=|$)",
    "UniProt gene (GN=)": r"GN=(\S+)",
    "Start, up to a separator": r"^[^\s_|.-]+",
    "End, after a separator": r"[^\s_|.-]+$",
}
MAX_RANGES = 50
_SECONDS_A_NAME = 0.5


def column_groups(document: Document, column: str, ranges: int = 0) -> GroupSet:
    """A group for each value, or up to so many `ranges` of about equal size, from low to high."""
    attribute = document.attribute(column)
    if not 0 <= ranges <= MAX_RANGES:
        raise UserError(f"The number of ranges must be between 1 and {MAX_RANGES}, not {ranges}.")
    if ranges and not attribute.is_numeric:
        raise UserError(f"The column “{attribute.name}” holds text, so it has no ranges.")
    if not ranges or np.isnan(attribute.values).all():
        return groups_by_label(attribute.name, attribute.texts())
    rows = rows_of(~np.isnan(attribute.values))
    values = attribute.values[rows]
    bins = np.searchsorted(np.quantile(values, np.arange(1, ranges) / ranges, method="lower"), values)
    members = []
    for inside in (bins == each for each in np.unique(bins)):
        low, high = values[inside].min(), values[inside].max()
        members.append((f"{low:g}" if low == high else f"{low:g} to {high:g}", rows[inside]))
    return coloured_set(attribute.name, members)


def grouped_by_column(document: Document, column: str, ranges: int = 0) -> Grouping:
    groups = column_groups(document, column, ranges)
    if not groups.groups:
        raise UserError(f"The column “{groups.name}” is empty.")
    return _with_set(document, groups, f"Items without a value in “{groups.name}”")


def likely_pattern(names: Sequence[str]) -> str:
    """The first of `PATTERNS` that matches most names."""
    sample = [name[:500] for name in names[:: len(names) // 50 + 1]]
    fitting = (each for each in PATTERNS.values() if labels_by_pattern(sample, each).count("") < len(sample) / 2)
    return next(fitting, r"^\S+")


def labels_by_pattern(names: Sequence[str], pattern: str) -> list[str]:
    """What the pattern's parentheses capture in each name, or else all that it matches; "" without a match."""
    import regex

    labels = []
    try:
        search = regex.compile(pattern).search
        for index, name in enumerate(names):
            report("Matching the names", index, len(names))
            match = search(name, timeout=_SECONDS_A_NAME, concurrent=True)
            labels.append(" ".join(filter(None, match.groups() or (match[0],))).strip() if match else "")
    except (regex.error, OverflowError, RecursionError) as error:
        raise UserError(f"The pattern is not a regular expression: {error}.") from error
    except TimeoutError as error:
        raise UserError("The pattern takes too long. Avoid a repeat inside a repeat, such as (a+)+.") from error
    return labels


def grouped_by_pattern(document: Document, pattern: str) -> Grouping:
    title = next((title for title, preset in PATTERNS.items() if preset == pattern), "Name pattern")
    groups = groups_by_label(title, labels_by_pattern(document.names, pattern))
    if not groups.groups:
        raise UserError("The pattern matches none of the names.")
    return _with_set(document, groups, "Names that the pattern does not match")


def grouped_by_clusters(document: Document, path: str | PathLike[str]) -> Grouping:
    """From CD-HIT's .clstr, MMseqs2's cluster table or Java CLANS's cluster file. Lone items make no group."""
    file = _one_file(Path(path))
    clusters = read_clusters(file)
    names = [name for _, members in clusters.members for name in members]
    matcher = _Matcher(document.names, names, clusters.cuts_names)
    found = [(title, matcher.rows(members), len(members)) for title, members in clusters.members]
    notes = matcher.notes(file.name, file.path)
    kept = sorted(
        ((title, rows) for title, rows, size in found if len(rows) and size > 1),
        key=lambda each: -len(each[1]),
    )
    if not kept:
        raise UserError("Every item is a cluster of its own in this file.", file.path)
    if lone := tuple(document.names[row] for _, rows, size in found if size == 1 for row in rows):
        notes += (Note("Items that are a cluster of their own, left without a group", lone),)
    return document.with_group_set(coloured_set(Path(file.name).stem, kept)), notes


def grouped_like(document: Document, path: str | PathLike[str]) -> Grouping:
    """With every set of groups of another map, colours and shapes included. Items are matched by name."""
    from clansqt.workflows.opening import open_document

    path = Path(path)
    if is_java_clusters(_one_file(path)):
        return grouped_by_clusters(document, path)
    other = open_document(path)
    sets = [each for each in other.group_sets if any(len(group.rows) for group in each.groups)]
    if not sets:
        raise UserError("This map has no groups.", path)
    matcher = _Matcher(document.names, other.names, cut=False)

    def here(rows: Rows) -> Rows:
        # Two layouts of one map correspond row by row, even where names repeat.
        return rows if other.names == document.names else matcher.rows(other.names[row] for row in rows)

    for each in sorted(sets, key=lambda each: each is other.groups):
        groups = (replace(one, rows=here(one.rows), look=replace(one.look, label_offset=None)) for one in each.groups)
        title = each.name if len(sets) > 1 else Path(path.name).stem
        kept = tuple(group for group in groups if len(group.rows))
        document = document.with_group_set(replace(each, name=title, groups=kept)) if kept else document
    return document, () if other.names == document.names else matcher.notes(path.name, path)


def summary_of(document: Document) -> str:
    """Of the active set."""
    groups = document.groups
    members = np.count_nonzero(groups.owners(document.size, with_hidden=True) >= 0)
    return f"“{groups.name}” has {counted(len(groups.groups), 'group')}, with {members:,} of {document.size:,} items."


def _with_set(document: Document, groups: GroupSet, about_the_rest: str) -> Grouping:
    rest = rows_of(groups.owners(document.size, with_hidden=True) < 0)
    notes = (Note(about_the_rest, tuple(document.names[row] for row in rest)),) if len(rest) else ()
    return document.with_group_set(groups), notes


def _one_file(path: Path) -> InputFile:
    files = gather([path])
    if len(files) > 1 and path.is_dir():
        raise UserError("Choose a file, not a folder.", path)
    return files[0]


class _Matcher:
    """Finds a file's names among the map's, and remembers which it could not."""

    def __init__(self, own: Sequence[str], offered: Sequence[str], cut: bool):
        self._own, self._index = own, NameIndex(own)
        self._offered = {name.strip() for name in offered}
        self._cut_length = max(map(len, offered), default=0) if cut else 0
        self._starts: Callable[[], NameIndex] = cache(
            lambda: NameIndex([first_word(name)[: self._cut_length] for name in own])
        )
        self._matched: set[int] = set()
        self._unknown: dict[str, None] = {}
        self._ambiguous: dict[str, None] = {}

    def rows(self, names: Iterable[str]) -> Rows:
        report("Matching the names", len(self._matched), len(self._own))
        rows: set[int] = set()
        for name in names:
            found = (self._starts() if len(name) == self._cut_length else self._index).rows(name)
            # An item that the file names in full is not also a loose match for another name.
            found = [row for row in found if self._is_free(self._own[row].strip(), name.strip())]
            if len({self._own[row] for row in found}) == 1:
                rows.update(found)
            else:
                (self._ambiguous if found else self._unknown)[name] = None
        self._matched |= rows
        return as_rows(sorted(rows))

    def _is_free(self, own: str, name: str) -> bool:
        return own == name or own not in self._offered

    def notes(self, title: str, path: Path) -> tuple[Note, ...]:
        advice = " (CD-HIT cuts names short unless it is run with -d 0)" if self._cut_length else ""
        rest = rows_of(~mask_of(as_rows(list(self._matched)), len(self._own)))
        notes = (
            Note(f"Names in {title} that match no item", tuple(self._unknown)),
            Note(f"Names in {title} that fit several items and were not used{advice}", tuple(self._ambiguous)),
            Note(f"Items that are in no group of {title}", tuple(self._own[row] for row in rest)),
        )
        told = tuple(note for note in notes if note.items)
        if not self._matched:
            raise UserError(f"No name in this file identifies an item of the map. {told[0].brief(3)}.", path)
        return told
