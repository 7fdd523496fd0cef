"""Matrices, edge lists and spreadsheets."""

import re
from collections.abc import Sequence

from clansqt.formats.files import InputFile
from clansqt.formats.reader import Files, Reader, Reading, each
from clansqt.formats.tabular.workbooks import is_workbook
from clansqt.model.recipe import ReadOptions

_UTF16 = (b"\xff\xfe", b"\xfe\xff")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_PHYLIP = re.compile(r"\s*(\d+)(?:[ \t]+\1(?=\s+[^\d\s]))?[ \t]*[\r\n]\s*[^,;\s]")


def is_text(file: InputFile) -> bool:
    start = file.start[:4096]
    if start.startswith(_UTF16):
        return True
    is_bare_utf16 = max(start[0::2].count(0), start[1::2].count(0)) > 0.4 * len(start)
    return not _CONTROL.search(start.replace(b"\0", b"") if is_bare_utf16 else start)


def may_be_table(file: InputFile) -> bool:
    if is_workbook(file):
        return True
    is_named_so = file.name.lower().endswith((".csv", ".tsv", ".tab"))
    return is_text(file) and bool(file.head.strip()) and (is_named_so or file.head.count("\t") > 3)


def _is_phylip(file: InputFile) -> bool:
    return bool(_PHYLIP.match(file.head)) and not re.match(r"\s*0\s", file.head) and is_text(file)


def _has_distances(file: InputFile) -> bool:
    from clansqt.formats.nexus import has_block

    return has_block(file, "DISTANCES")


def _holds_data(file: InputFile) -> bool:
    from clansqt.formats.tabular.reading import holds_data

    return (is_workbook(file) or is_text(file)) and holds_data(file)


def _find_lists(files: Sequence[InputFile]) -> list[Files]:
    from clansqt.formats.tabular.reading import holds_one_list

    lists = tuple(file for file in files if may_be_table(file) and holds_one_list(file)) if len(files) > 1 else ()
    return [lists] if len(lists) > 1 else []


def _read_lists(files: Files, options: ReadOptions) -> Reading:
    from clansqt.formats.tabular.reading import read_lists

    return read_lists(files, options)


def _is_plainly_a_matrix(file: InputFile) -> bool:
    from clansqt.formats.nexus import is_nexus

    start = file.start[-4096:]
    has_few_digits = len(start.translate(None, b"0123456789")) > 0.8 * len(start)
    if has_few_digits or _is_phylip(file) or is_nexus(file):
        return False
    from clansqt.formats.tabular.recognising import is_plainly_a_matrix

    return is_text(file) and is_plainly_a_matrix(file)


def _read_phylip(files: Files, options: ReadOptions) -> Reading:
    from clansqt.formats.tabular.matrices.phylip import read_phylip

    return read_phylip(files[0], options)


def _read_distances(files: Files, options: ReadOptions) -> Reading:
    from clansqt.formats.tabular.matrices.nexus_distances import read_nexus_distances

    return read_nexus_distances(files[0], options)


def _read_table(files: Files, options: ReadOptions) -> Reading:
    from clansqt.formats.tabular.reading import read_data

    return read_data(files[0], options)


TABLE = Reader("table", "Table", each(_holds_data), _read_table)
PLAIN_MATRICES = (Reader("matrix", "Table", each(_is_plainly_a_matrix), _read_table),)
"""These go before the others, since a row of whole numbers can pass for a search hit."""
READERS = (
    Reader("nexus-distances", "NEXUS distances", each(_has_distances), _read_distances),
    Reader("phylip", "PHYLIP distances", each(_is_phylip), _read_phylip),
    Reader("word-lists", "A word list in each file", _find_lists, _read_lists),
    TABLE,
)
