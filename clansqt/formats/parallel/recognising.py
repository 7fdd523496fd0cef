"""Which files are parallel texts or alignments, and which two texts an alignment belongs to."""

import re
from collections.abc import Container, Sequence
from pathlib import PurePath
from typing import Literal

from clansqt.formats.files import InputFile
from clansqt.formats.parallel.verse_ids import is_surely_verse, split_id
from clansqt.formats.reader import Files

Format = Literal["verses", "xml", "giza", "pharaoh"]
LINK_FORMATS = ("giza", "pharaoh")

_LINKS = re.compile(r"\d+-\d+(?:\s+\d+-\d+)*")
_NUMBERS = re.compile(r"[-+.,;eE\s]*\d[-+.,;eE\d\s]*")
_SAMPLED_LINES = 40


def format_of(file: InputFile) -> Format | None:
    head = file.head.lstrip()
    if head.startswith("<"):
        return "xml" if "<cesDoc" in head else None
    if head.startswith("# Sentence pair"):
        return "giza"
    lines = [line for line in head.splitlines() if line.strip(" \t,;") and not line.startswith("#")]
    # The head may end inside a line.
    lines = lines[:_SAMPLED_LINES] if file.start.endswith(b"\n") or len(lines) < 3 else lines[:-1][:_SAMPLED_LINES]
    rests = [split_id(line)[1].strip() for line in lines]
    if 2 * sum(bool(_LINKS.fullmatch(rest)) for rest in rests) > sum(map(bool, rests)):
        return "pharaoh"
    # Items of an edge list or a matrix may have names like verse ids.
    verses = sum(
        is_surely_verse(line) and not split_id(rest)[0] and not _NUMBERS.fullmatch(rest)
        for line, rest in zip(lines, rests, strict=True)
    )
    return "verses" if 2 * verses > len(lines) else None


def names_of(files: Sequence[InputFile]) -> list[str]:
    """Without extensions, unless only those tell the files apart, as with corpus.en and corpus.fr."""
    stems = [PurePath(file.name).stem for file in files]
    return stems if len(set(stems)) == len(stems) else [file.name for file in files]


def pair_named_by(file: InputFile, names: Container[str]) -> tuple[str, str] | None:
    """The texts A and B of a file called A-B, A_B, A__B or A.B, with any extensions."""
    name = file.name
    for end in reversed([found.start() for found in re.finditer(r"\.|$", name)]):
        for joint in re.finditer(r"__|[-_.]", name[:end]):
            first, second = name[: joint.start()], name[joint.end() : end]
            if first != second and first in names and second in names:
                return first, second
    return None


def find_parallel(files: Sequence[InputFile]) -> list[Files]:
    formats = {file: format_of(file) for file in files}
    links = [file for file in files if formats[file] in LINK_FORMATS]
    texts = [file for file in files if formats[file] in ("verses", "xml")]
    if links and not texts:
        # Plain texts are known to be parallel when an alignment is named after two of them.
        plain = [file for file in files if not formats[file]]
        by_name = {name: file for file in plain for name in (PurePath(file.name).stem, file.name)}
        named = {by_name[name] for file in links for name in pair_named_by(file, by_name) or ()}
        suffixes = {PurePath(file.name).suffix for file in named}
        texts = [file for file in plain if PurePath(file.name).suffix in suffixes]
    return [(*texts, *links)] if texts or "giza" in formats.values() else []
