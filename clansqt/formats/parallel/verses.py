"""Verse files, with a line `GEN.1.1 text` for each verse, and the XML of the Bible corpus."""

from collections import Counter
from collections.abc import Iterable, Sequence
from xml.parsers import expat

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.formats.parallel.verse_ids import split_id
from clansqt.model.parallel import Translation, lines_of
from clansqt.model.recipe import Note


def read_verse_lines(file: InputFile, name: str, notes: list[Note]) -> Translation:
    verses: list[tuple[int, str, str]] = []
    heading = []
    for number, line in enumerate(lines_of(file.text), 1):
        verse, text = split_id(line)
        if verse:
            verses.append((number, verse, text))
        elif not line.replace(",", "").replace(";", "").strip() or line.startswith("#"):
            continue
        elif verses:
            raise UserError(
                f"The line starts with “{line[:30]}”, not with a verse id such as GEN.1.1. "
                "Keep each verse on one line, and start comments with #.",
                file.path,
                number,
            )
        else:
            heading.append(line[:80])
    if heading:
        notes.append(Note(f"Lines before the first verse of {file.name} were skipped.", tuple(heading)))
    return _translation(file, name, verses)


def read_verse_xml(file: InputFile, name: str) -> Translation:
    parser = expat.ParserCreate()
    verses: list[tuple[int, str, list[str]]] = []
    open_elements: list[bool] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        open_elements.append(tag == "seg" and attributes.get("type", "verse") == "verse")
        if open_elements[-1]:
            verse, rest = split_id(attributes.get("id", ""))
            if not verse or rest:
                raise UserError("This verse has no id such as b.GEN.1.1.", file.path, parser.CurrentLineNumber)
            verses.append((parser.CurrentLineNumber, verse, []))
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


def unshared_books(translations: Sequence[Translation]) -> list[Note]:
    """A book under another name would otherwise drop out unnoticed."""
    books = [dict.fromkeys(verse.partition(".")[0] for verse in each.ids) for each in translations]
    holders = Counter(book for own in books for book in own)
    alone = tuple(
        f"{book} in {each.name}"
        for each, own in zip(translations, books, strict=True)
        for book in own
        if holders[book] == 1
    )
    if not alone or len(translations) < 2:
        return []
    return [Note("Books that only one text has are not compared. Do the others name them otherwise?", alone)]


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
