"""LingPy's and EDICTOR's word lists: a long table, below and among `#` and `@` lines."""

import io
import re
from dataclasses import replace

from clansqt.core.line_ends import with_line_feeds
from clansqt.formats.files import InputFile
from clansqt.formats.reader import Files, Reading
from clansqt.model.recipe import ReadOptions

_HEADER = re.compile(r"(?:^|[\r\n])(ID\t[^\r\n]*)", re.IGNORECASE)
_HEADINGS = ({"DOCULECT", "TAXON", "TAXA"}, {"CONCEPT", "GLOSS"})


def recognises(file: InputFile) -> bool:
    header = _HEADER.search(file.head[:4000])
    return bool(header and all(each.intersection(header[1].upper().split()) for each in _HEADINGS))


def read(files: Files, options: ReadOptions) -> Reading:
    from clansqt.formats.tabular.reading import read_data

    # The lines are emptied, not removed, so that the others keep their numbers.
    rows = re.sub(rb"(?m)^[#@].*", b"", with_line_feeds(files[0].utf8))
    table = InputFile(files[0].path, lambda: io.BytesIO(rows))
    return read_data(table, replace(options, arrangement=options.arrangement or "long"))
