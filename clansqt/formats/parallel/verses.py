"""Verse files, with a line `GEN.1.1 text` for each verse, and the XML of the Bible corpus."""

import re
from collections.abc import Iterable, Iterator
from sys import intern
from xml.parsers import expat

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.formats.parallel.recognising import VERSE_ID
from clansqt.model.parallel import Translation, lines_of
from clansqt.model.recipe import Note

_USFM_CODES = {
    "SON": "SNG", "EZE": "EZK", "JOE": "JOL", "NAH": "NAM", "MAR": "MRK", "JOH": "JHN", "PHI": "PHP",
    "JAM": "JAS", "1JO": "1JN", "2JO": "2JN", "3JO": "3JN",
}  # fmt: skip
"""For the books that the Bible corpus names otherwise."""


class VerseReader:
    """Reads the texts of one corpus. A book is spelt as it was first met, whatever its case later."""

    def __init__(self) -> None:
        self.notes: list[Note] = []
        self._books = dict(_USFM_CODES)

    def id_of(self, found: re.Match[str]) -> str:
        book, chapter, verse = found.groups()
        book = book.replace(" ", "")
        return intern(f"{self._books.setdefault(book.upper(), book)}.{chapter}.{verse}")

    def read_lines(self, file: InputFile, name: str) -> Translation:
        return _translation(file, name, self._lines(file))

    def _lines(self, file: InputFile) -> Iterator[tuple[int, str, str]]:
        heading, started = [], False
        for number, line in enumerate(lines_of(file.text), 1):
            if found := VERSE_ID.match(line):
                started = True
                yield number, self.id_of(found), line[found.end() :].strip()
            elif not line.replace(",", "").replace(";", "").strip() or line.startswith("#"):
                continue
            elif started:
                raise UserError(
                    f"The line starts with “{line[:30]}”, not with a verse id such as GEN.1.1. "
                    "Keep each verse on one line, and start comments with #.",
                    file.path,
                    number,
                )
            else:
                heading.append(line[:80])
        if heading:
            self.notes.append(Note(f"Lines before the first verse of {file.name} were skipped.", tuple(heading)))

    def read_xml(self, file: InputFile, name: str) -> Translation:
        parser = expat.ParserCreate()
        verses: list[tuple[int, str, list[str]]] = []
        open_elements: list[bool] = []

        def start(tag: str, attributes: dict[str, str]) -> None:
            open_elements.append(tag == "seg" and attributes.get("type", "verse") == "verse")
            if open_elements[-1]:
                if not (found := VERSE_ID.fullmatch(attributes.get("id", ""))):
                    message = "This verse has no id such as b.GEN.1.1."
                    raise UserError(message, file.path, parser.CurrentLineNumber)
                verses.append((parser.CurrentLineNumber, self.id_of(found), []))
                parser.CharacterDataHandler = verses[-1][2].append

        def end(tag: str) -> None:
            if open_elements.pop():
                parser.CharacterDataHandler = None

        parser.StartElementHandler, parser.EndElementHandler = start, end
        try:
            parser.Parse(file.text.lstrip(), True)
        except expat.ExpatError as error:
            raise UserError(f"The XML is damaged: {expat.ErrorString(error.code)}.", file.path, error.lineno) from error
        return _translation(file, name, ((line, id, " ".join("".join(parts).split())) for line, id, parts in verses))


def _translation(file: InputFile, name: str, verses: Iterable[tuple[int, str, str]]) -> Translation:
    lines: dict[str, int] = {}
    texts = []
    for line, verse, text in verses:
        if verse in lines:
            message = f"The verse id {verse} is already on line {lines[verse]}. Merge or renumber the two."
            raise UserError(message, file.path, line)
        lines[verse] = line
        texts.append(text)
    if not texts:
        raise UserError("There are no verses in it.", file.path)
    if 2 * sum("\t" in text for text in texts) > len(texts):
        raise UserError("The verses have several columns. Keep only the id and one translation.", file.path)
    return Translation(name, tuple(lines), "\n".join(texts))
