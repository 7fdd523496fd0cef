"""The .clans file: what Java CLANS and CLANS 2 write, and clansqt's session. See docs/session-format.md."""

import re

from clansqt.formats.files import InputFile
from clansqt.formats.reader import Files, Reader, Reading, each
from clansqt.model.recipe import ReadOptions

_FIRST_LINE = re.compile(r"sequences\s*=|<(param|seqs?)>", re.IGNORECASE)


def _recognises(file: InputFile) -> bool:
    lines = (line.strip() for line in file.head.splitlines())
    return bool(_FIRST_LINE.match(next((line for line in lines if line and line[0] != "#"), "")))


def _read(files: Files, options: ReadOptions) -> Reading:
    from clansqt.formats.clans.reading import read_clans

    return read_clans(files[0])


READERS = (Reader("clans", "CLANS map", each(_recognises), _read),)
