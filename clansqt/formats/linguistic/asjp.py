"""The word lists of the Automated Similarity Judgment Program, as text and as a wide table."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.line_ends import with_line_feeds
from clansqt.core.progress import report
from clansqt.formats.files import InputFile
from clansqt.formats.linguistic.columns import filled, level_attributes
from clansqt.formats.reader import Files, Reading
from clansqt.formats.tabular import tables
from clansqt.formats.tabular.cells import number as number_in
from clansqt.formats.tabular.cells import typed_attribute
from clansqt.model.arrays import as_rows
from clansqt.model.attributes import Attribute, find_attribute
from clansqt.model.recipe import ReadOptions
from clansqt.model.wordlists import ATTESTED, INVENTED, KIND, RECONSTRUCTED, Entries, WordLists, variants

MEANINGS = {
    1: "I", 2: "you", 3: "we", 11: "one", 12: "two", 18: "person", 19: "fish", 21: "dog", 22: "louse",
    23: "tree", 25: "leaf", 28: "skin", 30: "blood", 31: "bone", 34: "horn", 39: "ear", 40: "eye",
    41: "nose", 43: "tooth", 44: "tongue", 47: "knee", 48: "hand", 51: "breast", 53: "liver", 54: "drink",
    57: "see", 58: "hear", 61: "die", 66: "come", 72: "sun", 74: "star", 75: "water", 77: "stone",
    82: "fire", 85: "path", 86: "mountain", 92: "night", 95: "full", 96: "new", 100: "name",
}  # fmt: skip
"""The 40 most stable meanings, by their number in Swadesh's list of 100. The others are not read."""

_DESCRIPTION = ("names", "wls_fam", "wls_gen", "e", "hh", "lat", "lon", "pop", "wcode", "iso")
_TABLE_HEADINGS = {"breast": "breasts"}
_HEADER = re.compile(r"(?!\s*\d+\.?\s)([^{]+)\{([^.|}]*)\.?([^|}]*)\|?([^@}]*)@?([^}]*)")
_FIGURES = re.compile(r" \d(?:\s*$|[ \d.-]{16})| *\d\s+-?[\d.]+(?:\s+-?[\d.]+|\s*$)|\d {17}")
_FIELDS = (slice(2, 10), slice(10, 18), slice(18, 30), slice(30, 36), slice(36, 42))
_WORD = re.compile(r"\s*(\d{1,4})\.?\s*(?:[^\t/]*\t|[^\s/]+(?: +|$))([^/]*)")
_TEXT = re.compile(r"^\(I4,20X,10A1\)|^[^\s{]+\{.*\|.*\s*\n(?:.*\s*\n)?\d+\.?[ \t]+\w", re.MULTILINE)


def is_text(file: InputFile) -> bool:
    return "(I4," in file.head[:200] or ("{" in file.head and bool(_TEXT.search(_some_lines(file))))


def _some_lines(file: InputFile) -> str:
    return "\n".join(line[:200] for line in file.head[:8000].splitlines() if line.strip())


def is_table(file: InputFile) -> bool:
    return bool(re.search(r"wls.fam\W+wls.gen|wls.gen\W+wls.fam", file.head[:2000], re.IGNORECASE))


def read_text(files: Files, options: ReadOptions) -> Reading:
    path = files[0].path
    places = {number: place for place, number in enumerate(MEANINGS)}
    described: list[list[str]] = []
    cells: list[str] = []
    seen: set[int] = set()
    for number, line in enumerate(with_line_feeds(files[0].text).split("\n"), 1):
        if "{" in line and (header := _HEADER.match(line)):
            report(f"Reading {files[0].name}")
            described.append([*map(str.strip, header.groups()), *[""] * len(_FIELDS)])
            cells += [""] * len(MEANINGS)
            seen = set()
        elif not described or not line or line.isspace():
            continue
        elif not seen and _FIGURES.match(line) and "/" not in line:
            described[-1][-len(_FIELDS) :] = _figures(line)
        elif word := _WORD.match(line):
            if (item := int(word[1])) in seen:
                problem = f"Item {item} comes twice in {described[-1][0]}. Is a list's NAME{{…}} line missing?"
                raise UserError(problem, path, number)
            seen.add(item)
            if item in places:
                cells[places[item] - len(MEANINGS)] = word[2]
        else:
            raise UserError("Expected a list's NAME{…} line, or a word as in “11 one⇥uno //”.", path, number)
    if not described:
        raise UserError("There is no word list here. A list starts with a line NAME{FAMILY.GENUS|…}.", path)
    return Reading(_lists(list(zip(*described, strict=True)), cells))


def _figures(line: str) -> list[str]:
    """Latitude, longitude, speakers, WALS code and ISO code: in fixed columns, unless typed freely."""
    fields = [line[field].strip() for field in _FIELDS]
    if re.fullmatch(r"(-?\d*\.\d+)?,(-?\d*\.\d+)?,-?\d*", ",".join(fields[:3])) and line[30:31] in " \t":
        return fields
    words = line.split()[1:]
    numbers = [word for word in words if re.fullmatch(r"-?[\d.]+", word)][:3]
    codes = words[len(numbers) :][:2]
    return [*numbers, *[""] * (len(_FIELDS) - len(numbers) - len(codes)), *codes]


def read_table(files: Files, options: ReadOptions) -> Reading:
    table = tables.read_table(files[0])

    def column(*headings: str) -> list[str]:
        places = [place for place in map(table.place, headings) if place is not None]
        return table.column(places[0]) if places else [""] * len(table.lines)

    if table.place("names") is None:
        raise UserError("ASJP's table needs the column “names”.", table.path)
    words = [column(meaning, _TABLE_HEADINGS.get(meaning, meaning)) for meaning in MEANINGS.values()]
    cells = [cell.partition("/")[0] for row in zip(*words, strict=True) for cell in row]
    return Reading(_lists([column(heading) for heading in _DESCRIPTION], cells))


def from_cldf(lists: WordLists, numbers: Sequence[str]) -> WordLists:
    """ASJP's CLDF edition, as its other editions are read. `numbers` are the IDs of its meanings."""

    def column(heading: str) -> list[str]:
        found = find_attribute(lists.attributes, heading)
        return found.texts() if found else [""] * len(lists.names)

    family, _, genus = zip(*(each.partition(".") for each in column("classification_wals")), strict=True)
    classes = _classes(
        lists.names, family, genus, column("classification_ethnologue"), column("classification_glottolog")
    )
    others = (each for each in lists.attributes if not each.name.startswith(("classification_", "Family")))
    places = {str(number): place for place, number in enumerate(MEANINGS)}
    meaning = as_rows([places.get(number, -1) for number in numbers])[lists.forms.meaning]
    return replace(
        lists,
        attributes=filled([*classes, *others]),
        meanings=tuple(MEANINGS.values()),
        forms=replace(lists.forms, meaning=meaning).take(meaning >= 0),
        notation="asjp",
    )


def _classes(
    names: Sequence[str],
    family: Sequence[str],
    genus: Sequence[str],
    ethnologue: Sequence[str],
    glottolog: Sequence[str],
) -> list[Attribute]:
    levels = level_attributes("Glottolog", glottolog, ",")
    # The first of equally telling columns colours the map, and WALS's families are only abbreviations.
    return [
        *levels[:1],
        Attribute.of_texts("Family", family),
        Attribute.of_texts("Genus", genus),
        *levels[1:],
        *level_attributes("Ethnologue", ethnologue, ","),
        Attribute.of_texts(KIND, map(_kind, names, genus)),
    ]


def _kind(name: str, genus: str) -> str:
    if genus.upper() in ("ARTIFICIAL", "FAKE"):
        return INVENTED
    return RECONSTRUCTED if re.match("PROTO[_ -]", name.upper()) else ATTESTED


def _lists(description: Sequence[Sequence[str]], cells: Sequence[str]) -> WordLists:
    """From the columns of `_DESCRIPTION`, and each list's 40 cells in turn."""
    names, family, genus, ethnologue, glottolog, latitude, longitude, population, wals, iso = description
    # Negative numbers of speakers are codes and dates of extinction.
    counts = [number_in(each) or 0 for each in population]
    extinct = ["yes" if count < 0 else "no" if count else "" for count in counts]
    speakers = [each if status == "no" else "" for each, status in zip(population, extinct, strict=True)]
    attributes = (
        *_classes(names, family, genus, ethnologue, glottolog),
        typed_attribute("Latitude", latitude),
        typed_attribute("Longitude", longitude),
        typed_attribute("Speakers", speakers),
        Attribute.of_texts("Extinct", extinct),
        Attribute.of_texts("WALS code", wals),
        Attribute.of_texts("ISO code", iso),
    )
    language, meaning = np.divmod(np.arange(len(cells)), len(MEANINGS))
    return WordLists(
        names=tuple(names),
        attributes=filled(attributes),
        meanings=tuple(MEANINGS.values()),
        forms=variants(Entries.of(language, meaning, cells), gaps={"", "XXX", "?", "-"}),
        notation="asjp",
    )
