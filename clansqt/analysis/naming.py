"""Finding what the user named: items, groups and columns."""

from collections.abc import Sequence
from difflib import get_close_matches
from unicodedata import normalize

from clansqt.core.errors import UserError
from clansqt.model.arrays import Rows, as_rows
from clansqt.model.attributes import Attribute, find_attribute
from clansqt.model.document import Document
from clansqt.model.identifiers import NameIndex


def rows_named(document: Document, name: str, role: str, *, or_group: bool = False) -> Rows:
    """By exact name; else ignoring case and underscores; else as a sequence's identifier."""
    groups = document.groups.groups if or_group else ()
    for key in (str, _loosely):
        wanted = key(name)
        if rows := [row for row, each in enumerate(document.names) if key(each) == wanted]:
            return as_rows(rows)
        if group := next((each for each in groups if key(each.name) == wanted), None):
            return group.rows
    if len(name.split()) == 1 and len(rows := NameIndex(document.names).rows(name)) == 1:
        return as_rows(rows)
    known = {_loosely(each): each for each in (*document.names, *(group.name for group in groups))}
    close = [each for each in known if wanted in each] or get_close_matches(wanted, known)
    hint = f" Did you mean {' or '.join(f'“{known[each]}”' for each in close[:3])}?" if close else ""
    raise UserError(f"The {role} “{name}” is not among the items{' or groups' if groups else ''}.{hint}")


def column_for(document: Document, chosen: str | None, usual: Sequence[str], role: str) -> Attribute:
    """The chosen column, or else the first that has one of the usual names."""
    if chosen is not None:
        return document.attribute(chosen)
    if found := next(filter(None, (find_attribute(document.attributes, name) for name in usual)), None):
        return found
    columns = ", ".join(each.name for each in document.attributes)
    advice = f"Choose the column that holds it ({columns}), or attach" if columns else "Attach"
    raise UserError(f"The items have no {role}. {advice} a table with a column “{usual[0]}”.")


def _loosely(name: str) -> str:
    return " ".join(normalize("NFC", name).replace("_", " ").casefold().split())
