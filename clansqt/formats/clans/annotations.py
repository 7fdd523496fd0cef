"""Blocks that describe the items: CLANS 2's `<seqparams>` and `<taxonomy>`, and Java's `<weight>`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from clansqt.formats.clans.blocks import Line
from clansqt.formats.clans.values import Remarks, colour, members, number
from clansqt.model.attributes import Attribute, Gradient
from clansqt.model.groups import GroupSet, groups_by_label

_GRADIENT = {
    "min_color": ("low_colour", colour),
    "max_color": ("high_colour", colour),
    "min_val": ("low", number),
    "max_val": ("high", number),
}
_MISSING = ("na", "nan")
_NO_TAXON = "Not assigned"
_MOST_RANKS = 50
"""CLANS 2 has six. Each takes a column's memory, however few lines it has."""


def read_features(lines: Iterable[Line], size: int) -> Iterator[Attribute]:
    for name, settings in _sections(lines, "param"):
        entries = dict(settings)
        listed = entries.get("values", name.part(""))
        cells = listed.text.split()
        if len(cells) != size:
            raise listed.error(f"The feature {name.quoted} has {len(cells):,} values for {size:,} items.")
        values = [np.nan if cell.lower() in _MISSING else number(listed.part(cell)) for cell in cells]
        gradient: dict[str, Any] = {
            field: read(entries[key]) for key, (field, read) in _GRADIENT.items() if key in entries
        }
        yield Attribute(name.text, np.array(values), Gradient(**gradient))


def read_taxonomy(lines: Iterable[Line], size: int, remarks: Remarks) -> Iterator[Attribute]:
    """One column a rank."""
    for place, (rank, settings) in enumerate(_sections(lines, "tax_level")):
        if place == _MOST_RANKS:
            raise rank.error(f"<taxonomy> has more than the limit of {_MOST_RANKS} ranks.")
        taxa, taxon = np.full(size, "", dtype=object), ""
        for key, value in settings:
            if key == "name":
                taxon = "" if value.text == _NO_TAXON else value.text
            elif key == "numbers":
                taxa[members(value, size, remarks)] = taxon
        yield Attribute(rank.text, taxa)


def taxonomy_sets(ranks: Iterable[Attribute], categories: Sequence[GroupSet]) -> Iterator[GroupSet]:
    """A set of groups for each rank that the file has no category for, named as CLANS 2 would."""
    for rank in ranks:
        name = f"Taxonomy - {rank.name}"
        if all(category.name != name for category in categories):
            yield replace(groups_by_label(name, rank.texts()), foreign={"tax_level": rank.name})


def read_weights(lines: Iterable[Line], names: Sequence[str], remarks: Remarks) -> Attribute:
    rows = {name: row for row, name in enumerate(names)}
    weights, row = np.full(len(names), np.nan), None
    for line in lines:
        if line.text.startswith(">"):
            row = rows.get(line.text[1:].strip())
        elif row is None:
            remarks.add(line, "Weights for names that are not in <seq> were skipped.")
        else:
            weights[row] = number(line)
    return Attribute("Weight", weights)


def _sections(lines: Iterable[Line], heading: str) -> list[tuple[Line, list[tuple[str, Line]]]]:
    sections: list[tuple[Line, list[tuple[str, Line]]]] = []
    for line in lines:
        key, value = line.setting()
        if key == heading:
            sections.append((value, []))
        elif sections:
            sections[-1][1].append((key, value))
        else:
            raise line.error(f"The block should begin with a line {heading}=…")
    return sections
