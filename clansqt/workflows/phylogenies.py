"""A document's tree and split network as files for other programs."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from clansqt.analysis.networks import network_notes, network_of
from clansqt.analysis.trees import tree_notes, tree_of
from clansqt.core.errors import UserError
from clansqt.formats.atomic import replacing
from clansqt.formats.newick import newick
from clansqt.formats.outputs import check_not_source
from clansqt.formats.splits import UNREADABLE_LETTERS, splits_nexus
from clansqt.model.arrays import Rows
from clansqt.model.document import Document
from clansqt.model.names import distinct_names, renaming_notes
from clansqt.model.recipe import Note

NEWICK_SUFFIXES = (".nwk", ".newick", ".tre", ".tree")
NEXUS_SUFFIXES = (".nex", ".nexus", ".nxs")


def save_tree(document: Document, path: str | PathLike[str]) -> list[Note]:
    """Newick, rooted as the tree view is. The notes say how it was made and what it leaves out."""
    path = checked_output(document, path, NEWICK_SUFFIXES)
    tree = tree_of(document)
    names, renamed = _names(document, tree.leaves)
    _write(newick(tree, names), path)
    return [*tree_notes(document), *renamed]


def save_network(document: Document, path: str | PathLike[str]) -> list[Note]:
    """NEXUS with a SPLITS block. The notes say how it was made and what it leaves out."""
    path = checked_output(document, path, NEXUS_SUFFIXES)
    splits = network_of(document)
    names, renamed = _names(document, splits.cycle, UNREADABLE_LETTERS)
    _write(splits_nexus(splits, list(names.values())), path)
    return [*network_notes(document), *renamed]


def checked_output(document: Document, path: str | PathLike[str], suffixes: tuple[str, ...]) -> Path:
    path = Path(path)
    if path.suffix.lower() not in suffixes:
        raise UserError(f"This file's name must end in one of {', '.join(suffixes)}.", path)
    check_not_source(path, document.recipe)
    return path


def _names(document: Document, rows: Rows, stand_ins: Mapping[int, int] = {}) -> tuple[dict[int, str], list[Note]]:
    """By row, ascending. Other programs tell the items apart by name."""
    ordered = sorted(rows.tolist())
    old = [document.names[row] for row in ordered]
    new = distinct_names([" ".join(name.translate(stand_ins).splitlines()) or "Unnamed" for name in old])
    return dict(zip(ordered, new, strict=True)), renaming_notes(old, new)


def _write(text: str, path: Path) -> None:
    with replacing(path) as stream:
        stream.write(text.encode())
