"""Texts, and the alignment files that lie with them, as one data set."""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from functools import partial

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.formats.parallel.giza import read_giza
from clansqt.formats.parallel.pharaoh import read_pharaoh
from clansqt.formats.parallel.recognising import LINK_FORMATS, format_of, names_of, pair_named_by
from clansqt.formats.parallel.verses import read_verse_lines, read_verse_xml, unshared_books
from clansqt.formats.reader import Reading
from clansqt.model.parallel import OutsideLinks, ParallelTexts, Translation, line_by_line
from clansqt.model.recipe import Note
from clansqt.model.tokens import spaced, without_punctuation

Owners = Mapping[InputFile, tuple[int, int]]
"""For each alignment file, its first and second text."""


def read_corpus(files: Sequence[InputFile]) -> Reading:
    """Alignment files are matched to texts by their names."""
    is_links = {file: format_of(file) in LINK_FORMATS for file in files}
    texts, links = [file for file in files if not is_links[file]], list(filter(is_links.get, files))
    notes: list[Note] = []
    if texts:
        translations = _translations(texts, notes)
    else:
        names = dict.fromkeys(name for file in links if format_of(file) == "giza" for name in _halves(file))
        translations = [Translation(name, (), "") for name in names]
    rows = {each.name: row for row, each in enumerate(translations)}
    pairs = {file: pair_named_by(file, rows) for file in links}
    owners = {file: (rows[pair[0]], rows[pair[1]]) for file, pair in pairs.items() if pair}
    if unused := tuple(file.name for file in links if file not in owners):
        notes.append(Note("Alignment files that are not named after two texts, as in A-B.links, are not used.", unused))
    return Reading(_data_set(translations, any(map(format_of, texts)), owners), tuple(notes))


def read_pair(first: InputFile, second: InputFile, links: Sequence[InputFile] = ()) -> ParallelTexts:
    """Two texts. Alignment files start with the first, unless their names say the opposite."""
    for file in (first, second, *links):
        if (format_of(file) in LINK_FORMATS) != (file in links):
            wanted = "a GIZA++ A3.final or Pharaoh file" if file in links else "a text, but word links"
            raise UserError(f"This is not {wanted}.", file.path)
    translations = _translations([first, second], notes=[])
    names = translations[0].name, translations[1].name
    owners = {file: (1, 0) if pair_named_by(file, names) == names[::-1] else (0, 1) for file in links}
    return _data_set(translations, bool(format_of(first)), owners)


def _translations(files: Sequence[InputFile], notes: list[Note]) -> list[Translation]:
    if empty := next((file for file in files if not file.text.strip()), None):
        raise UserError("The file is empty.", empty.path)
    formats, names = [format_of(file) for file in files], names_of(files)
    if not any(formats):
        return line_by_line(names, [file.text for file in files])
    if None in formats:
        message = "Its lines do not start with verse ids such as GEN.1.1, as those of the other texts do."
        raise UserError(message, files[formats.index(None)].path)
    translations = [
        read_verse_xml(file, name) if format == "xml" else read_verse_lines(file, name, notes)
        for file, name, format in zip(files, names, formats, strict=True)
    ]
    notes += unshared_books(translations)
    return translations


def _halves(file: InputFile) -> list[str]:
    name = file.name.partition(".")[0]
    halves = name.split("__") if "__" in name else re.split("[-_]", name)
    if len(halves) != 2 or not all(halves) or halves[0] == halves[1]:
        message = "Name the file after its two texts, as in en-sv.A3.final or English-KJV__Swedish.A3.final."
        raise UserError(message, file.path)
    return halves


def _data_set(translations: Sequence[Translation], has_ids: bool, owners: Owners) -> ParallelTexts:
    by_pair: dict[tuple[int, int], list[tuple[InputFile, bool]]] = {}
    for file, pair in owners.items():
        is_reversed = pair[::-1] in by_pair
        by_pair.setdefault(pair[::-1] if is_reversed else pair, []).append((file, is_reversed))
    for files in by_pair.values():
        if len(files) > 2 or format_of(files[0][0]) != format_of(files[-1][0]):
            listed = ", ".join(file.name for file, _ in files)
            raise UserError(f"A pair takes one alignment file, or two of one format, but there are: {listed}.")
    names, verse_ids, texts = zip(*translations, strict=True)
    outside_links = {
        (first, second): partial(_outside_links, files, translations[first], translations[second], has_ids)
        for (first, second), files in by_pair.items()
    }
    return ParallelTexts(names=names, texts=texts, verse_ids=verse_ids, outside_links=outside_links)


def _outside_links(
    files: Sequence[tuple[InputFile, bool]], first: Translation, second: Translation, has_ids: bool
) -> OutsideLinks:
    # A file keeps its content once it is read, and all pairs' links would not fit in memory.
    files = [(copy(file), is_reversed) for file, is_reversed in files]
    if format_of(files[0][0]) == "giza":
        outside = read_giza([file for file, _ in files])
        return without_punctuation(outside.swapped() if _is_backwards(outside, first, second) else outside)
    return without_punctuation(read_pharaoh(files, first, second, has_ids))


def _is_backwards(outside: OutsideLinks, first: Translation, second: Translation) -> bool:
    """People disagree on which text is GIZA++'s source, so the words decide, not the file's name."""
    source = set(spaced(" ".join(word for verse in outside.bitext.first for word in verse)).split())
    in_first, in_second = (len(source & set(spaced(text.text).split())) for text in (first, second))
    return in_second > in_first
