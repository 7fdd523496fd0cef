"""LingPy's and EDICTOR's word lists: a form a row, below a header and among `#` and `@` lines."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.formats.linguistic.columns import filled, from_segments
from clansqt.formats.reader import Files, Reading
from clansqt.formats.tabular.cells import typed_attribute
from clansqt.formats.tabular.tables import Sheet
from clansqt.model.arrays import Rows
from clansqt.model.attributes import Attribute
from clansqt.model.cells import coded_loosely
from clansqt.model.recipe import Note, ReadOptions
from clansqt.model.wordlists import word_lists

# The headings of each role, the preferred one first.
_LANGUAGE = ("DOCULECT", "TAXON", "TAXA", "LANGUAGE")
_MEANING = ("CONCEPT", "GLOSS", "MEANING")
_SEGMENTS = ("TOKENS", "SEGMENTS")
_FORM = ("IPA", *_SEGMENTS, "FORM", "VALUE", "COUNTERPART", "WORD", "ORTHOGRAPHY")
_COGNATE = ("COGID", "COGIDS", "COGNATE", "COGNACY", "COG")
_LOAN = ("BORROWING", "LOAN", "BORROWED")
_OWN_HEADINGS = {"DOCULECT", "TAXON", "TAXA", "COGID", "COGIDS", "TOKENS"}


def _is_header(cells: Iterable[str]) -> bool:
    headings = {cell.strip(' "').upper() for cell in cells}
    return all(headings.intersection(role) for role in (_LANGUAGE, _MEANING, _FORM + _COGNATE, _OWN_HEADINGS))


def recognises(file: InputFile) -> bool:
    header = re.search(r'(?:^|[\r\n])[ "]*ID[ "]*\t([^\r\n]*)', file.head[:4000], re.IGNORECASE)
    return bool(header and _is_header(header[1].split("\t")))


def read(files: Files, options: ReadOptions) -> Reading:
    path, sheet = files[0].path, Sheet(files[0])
    lines = (row for row in sheet.split(sheet.text) if not row[1][0].startswith(("#", "@")))
    header = next((cells for _, cells in lines if _is_header(cells)), None)
    if header is None:
        raise UserError("There is no header with DOCULECT, CONCEPT, and IPA, TOKENS or COGID.", path)
    header = header[: max(place for place, cell in enumerate(header) if cell) + 1]
    numbers, rows = [], []
    for line, cells in lines:
        if len(cells) < len(header) or any(cells[len(header) :]):
            raise UserError(f"This row has {len(cells)} cells, but the header has {len(header)}.", path, line)
        if cells[: len(header)] != header:
            numbers.append(line)
            rows.append(cells)
    if not rows:
        raise UserError("There are no words below the header.", path)
    columns = {name.upper(): cells for name, cells in zip(header, zip(*rows, strict=False), strict=False)}

    def heading(role: Sequence[str]) -> str:
        return next((name for name in role if any(columns.get(name, ()))), "")

    for role in (_LANGUAGE, _MEANING):
        cells = columns.get(heading(role), [""])
        if "" in cells:
            raise UserError(f"This row has no {heading(role) or role[0]}.", path, numbers[cells.index("")])
    names, language = coded_loosely(columns[heading(_LANGUAGE)])
    form, cognate = heading(_FORM), heading(_COGNATE)
    forms = from_segments(columns[form]) if form in _SEGMENTS else columns.get(form)
    used = {"ID", *_LANGUAGE, *_MEANING, *_FORM, *_COGNATE, *_LOAN}
    others = {name: columns[name.upper()] for name in header if name and name.upper() not in used}
    lists = word_lists(
        names,
        language,
        columns[heading(_MEANING)],
        forms,
        columns.get(cognate),
        columns.get(heading(_LOAN)),
        _of_languages(others, language),
    )
    choices = (
        f"the {what} are those of the column {name}" for what, name in (("forms", form), ("cognates", cognate)) if name
    )
    return Reading(lists, (Note(f"In this word list, {' and '.join(choices)}."),))


def _of_languages(columns: dict[str, tuple[str, ...]], language: Rows) -> tuple[Attribute, ...]:
    """The columns that have one value a language."""
    firsts = np.unique(language, return_index=True)[1]
    arrays = {name: np.array(cells, dtype=object) for name, cells in columns.items()}
    return filled(
        [
            typed_attribute(name.capitalize() if name.isupper() else name, cells[firsts].tolist())
            for name, cells in arrays.items()
            if (cells[firsts][language] == cells).all()
        ]
    )
