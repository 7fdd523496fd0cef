"""Pharaoh links: a line for each verse, with `i-j` for each link, counted from 0."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.atomic import replacing
from clansqt.formats.files import InputFile
from clansqt.formats.parallel.verse_ids import split_id
from clansqt.model.parallel import Bitext, OutsideLinks, Translation, lines_of
from clansqt.model.tokens import bitext_of

_LINK = re.compile(r"(\d{1,9})-(\d{1,9})")

Line = tuple[int, str]
"""Its number, and its links."""


def read_pharaoh(
    files: Sequence[tuple[InputFile, bool]], first: Translation, second: Translation, has_ids: bool
) -> OutsideLinks:
    """Each file comes with whether it names the second text's word first.

    Lines that start with ids count clansqt's words. So do bare lines for verse files, which follow the
    verses of `write_bitext`. Bare lines for line-parallel texts count what stands between white space.
    """
    contents = [lines_of(file.text) for file, _ in files]
    labelled = [any(_label(line, has_ids)[0] for line in lines[:20]) for lines in contents]
    if labelled[0] != labelled[-1]:
        raise UserError(f"Either both this file and {files[0][0].name} need verse ids, or neither.", files[1][0].path)
    if has_ids or labelled[0]:
        bitext = bitext_of(first, second)
    else:
        bitext = Bitext(first.ids, *([line.split() for line in text.text.split("\n")] for text in (first, second)))

    by_verse = [
        _by_label(file, lines, bitext, has_ids) if labelled[0] else _by_place(file, lines, bitext, has_ids)
        for (file, _), lines in zip(files, contents, strict=True)
    ]
    bitext = bitext.only([place for place, id in enumerate(bitext.ids) if all(id in each for each in by_verse)])
    directions = []
    for (file, is_reversed), lines_by_verse in zip(files, by_verse, strict=True):
        rows = []
        for verse, (id, left, right) in enumerate(zip(*bitext, strict=True)):
            number, text = lines_by_verse[id]
            for link in text.split():
                if not (found := _LINK.fullmatch(link)):
                    raise UserError(f"“{link[:30]}” is not a link such as 0-1.", file.path, number)
                i, j = map(int, found.group(2, 1) if is_reversed else found.groups())
                if i >= len(left) or j >= len(right):
                    raise UserError(
                        f"The link {link} points outside the verse, which has {len(left)} words in "
                        f"“{first.name}” and {len(right)} in “{second.name}”. Links count from 0, and "
                        "start with the text that the file's name starts with.",
                        file.path,
                        number,
                    )
                rows.append((verse, i, j))
        directions.append(np.array(rows, np.int64).reshape(-1, 3))
    return OutsideLinks(bitext, directions)


def _label(line: str, has_ids: bool) -> tuple[str | None, str]:
    if has_ids:
        return split_id(line)
    if found := re.match(r"\s*(\d+)(?:\s|$)", line):
        return found[1], line[found.end() :]
    return None, line


def _by_label(file: InputFile, lines: list[str], bitext: Bitext, has_ids: bool) -> dict[str, Line]:
    found: dict[str, Line] = {}
    shared = set(bitext.ids)
    for number, line in enumerate(lines, 1):
        verse, links = _label(line, has_ids)
        if verse in found:
            raise UserError(f"The verse id {verse} is already on line {found[verse][0]}.", file.path, number)
        if verse in shared:
            found[verse] = number, links
        elif links.strip():
            raise UserError("The line does not start with the id of a verse of both texts.", file.path, number)
    return found


def _by_place(file: InputFile, lines: list[str], bitext: Bitext, has_ids: bool) -> dict[str, Line]:
    count = len(bitext.ids)
    if len(lines) < count or "".join(lines[count:]).strip():
        advice = " `clansqt align --words` writes the verses for an aligner to read." if has_ids else ""
        raise UserError(f"There are {len(lines):,} lines of links for {count:,} verses.{advice}", file.path)
    return dict(zip(bitext.ids, enumerate(lines, 1), strict=False))


def write_pharaoh(verses: Iterable[tuple[str, Iterable[tuple[int, int]]]], path: Path) -> None:
    with replacing(path) as stream:
        for verse, links in verses:
            stream.write(" ".join([verse, *(f"{i}-{j}" for i, j in links)]).encode() + b"\n")


def write_bitext(bitext: Bitext, path: Path) -> None:
    """As `first ||| second`, which fast_align, eflomal and awesome-align read."""
    with replacing(path) as stream:
        for first, second in zip(bitext.first, bitext.second, strict=True):
            stream.write(" ".join([*first, "|||", *second]).encode() + b"\n")
