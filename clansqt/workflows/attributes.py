"""Attributes at work: attaching a table, filtering by a column, and choosing one to group by."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.files import gather
from clansqt.model.arrays import Rows, rows_of
from clansqt.model.attributes import Attribute, find_attribute
from clansqt.model.dataset import Dataset
from clansqt.model.document import Document
from clansqt.model.groups import GroupSet, groups_by_label
from clansqt.model.recipe import Note

_CLASSIFYING = re.compile(
    r"fam|genus|branch|clade|(glottolog|ethnologue) \d|group|class|phylum|kingdom|stock|cluster|categor"
    r"|^(order|language)$",
    re.IGNORECASE,
)
_BOOKKEEPING = re.compile(
    r"source|licen[cs]e|terms|note|comment|author|colou?r|kind|sample|code|_name$|(^|[ _])id$", re.IGNORECASE
)
_TELLABLE_COLOURS = 14
_NEARLY_BEST = 0.75


def attach_table(document: Document, path: str | PathLike[str]) -> tuple[Document, tuple[Note, ...]]:
    """With the table's columns as attributes. The notes name what did not match."""
    from clansqt.formats.tabular.attribute_tables import read_attributes

    notes: list[Note] = []
    for file in gather([Path(path)]):
        attributes, remarks = read_attributes(file, document.names)
        document = document.with_attributes(*attributes)
        notes += remarks
    return document, tuple(notes)


def with_column(document: Document, name: str, values: Iterable[Any]) -> Document:
    """With an attribute of numbers or texts, one for each item. None and NaN are missing."""
    cells = [None if value is None or value != value else value for value in values]
    if len(cells) != document.size:
        raise UserError(f"“{name}” has {len(cells):,} values, but there are {document.size:,} items.")
    if all(cell is None or (isinstance(cell, Real) and not isinstance(cell, bool)) for cell in cells):
        return document.with_attributes(Attribute(name, np.array(cells, dtype=np.float64)))
    return document.with_attributes(Attribute.of_texts(name, ("" if cell is None else str(cell) for cell in cells)))


def grouped_by(document: Document, column: str) -> Document:
    """With the set of groups of that name active, made from the attribute if there is one."""
    if not find_attribute(document.attributes, column) and (existing := _set_named(document, column)):
        return document.changed(active_set=document.group_sets.index(existing))
    attribute = document.attribute(column)
    groups = groups_by_label(attribute.name, attribute.texts())
    if not groups.groups:
        raise UserError(f"The column “{attribute.name}” is empty for these items.")
    for place, existing in enumerate(document.group_sets):
        if existing.name == groups.name and _members(existing) == _members(groups):
            return document.changed(active_set=place)
    return document.with_group_set(groups)


def rows_where(content: Dataset | Document, where: Sequence[tuple[str, str]]) -> Rows:
    """The items that have, in each column named, one of the values named for it."""
    wanted: dict[str, list[str]] = {}
    for column, value in where:
        wanted.setdefault(column.strip().casefold(), []).append(value.strip())
    passes = np.ones(len(content.names), dtype=bool)
    for column, values in wanted.items():
        attribute = column_of(content, column)
        texts = attribute.texts()
        comparable = np.array([text.casefold() for text in texts], dtype=object)
        matches = [comparable == value.casefold() for value in values]
        for value, match in zip(values, matches, strict=True):
            if not match.any():
                present = Note("Its values", tuple(text for text, _ in Counter(texts).most_common() if text))
                raise UserError(f"No item has “{value}” in the column “{attribute.name}”. {present.brief(12)}.")
        passes &= np.any(matches, axis=0)
    if where and not passes.any():
        raise UserError("No item passes all the filters at once.")
    return rows_of(passes)


def informative_column(attributes: Sequence[Attribute]) -> str | None:
    """The level of classification whose colours say most about these items."""
    texts = [each for each in attributes if not each.is_numeric and not _BOOKKEEPING.search(each.name)]
    classifying = [each for each in attributes if _CLASSIFYING.search(each.name) and _has_classes(each)]
    for candidates, least in ((classifying, 0.0), (texts, 0.3)):
        scores = {each.name: _legible_information(each.texts()) for each in candidates}
        if (best := max(scores.values(), default=0)) > least:
            # Tables list the coarse levels first, and those are the ones that readers know.
            return next(name for name, score in scores.items() if score >= _NEARLY_BEST * best)
    return None


def _has_classes(attribute: Attribute) -> bool:
    return not attribute.is_numeric or not np.any(attribute.values % 1 > 0)


def _legible_information(labels: Sequence[str]) -> float:
    """The entropy in the few largest classes, which a reader can tell apart, times the share that they cover.

    One class says nothing, and neither does a class for each item.
    """
    classes = Counter(label for label in labels if label)
    shares = [count / len(labels) for _, count in classes.most_common(_TELLABLE_COLOURS) if count > 1]
    return -sum(share * math.log(share) for share in shares) * sum(shares) if len(classes) > 1 else 0.0


def column_of(content: Dataset | Document, name: str) -> Attribute:
    """An attribute, the items' names, or a set of groups."""
    if found := find_attribute(content.attributes, name):
        return found
    if name.casefold() == "name":
        return Attribute.of_texts("name", content.names)
    known = ["name", *(each.name for each in content.attributes)]
    if isinstance(content, Document):
        if groups := _set_named(content, name):
            labels = [*(group.name for group in groups.groups), ""]
            owners = groups.owners(content.size, with_hidden=True)
            return Attribute.of_texts(groups.name, (labels[owner] for owner in owners))
        known += (each.name for each in content.group_sets if each.groups)
    raise UserError(f"There is no column “{name}”. The columns are: {', '.join(known)}.")


def _set_named(document: Document, name: str) -> GroupSet | None:
    wanted = name.strip().casefold()
    return next((each for each in document.group_sets if each.groups and each.name.casefold() == wanted), None)


def _members(groups: GroupSet) -> dict[str, list[int]]:
    return {group.name: sorted(group.rows.tolist()) for group in groups.groups}
