"""GIZA++'s A3.final files, which hold their own words.

Each sentence pair has three lines: a heading, the target's words, and the source's words, each followed
by the places of its target words: `NULL ({ 3 }) show ({ 1 }) all ({ 2 })`.
"""

import re
from collections.abc import Sequence

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.model.parallel import Bitext, OutsideLinks, lines_of

_HEADING = re.compile(r"# Sentence pair \((\d{1,18})\)")
_SOURCE_WORD = re.compile(r"(?<!\S)(\S+) \(\{((?: \d{1,9})*) \}\)")

Sentence = tuple[list[str], list[str], list[tuple[int, int]]]


def read_giza(files: Sequence[InputFile]) -> OutsideLinks:
    """One direction or both, with the source of the first file as the first text.

    GIZA++ skips sentences, not always the same in both directions, so the files are joined by number.
    """
    forward = _sentences(files[0])
    directions = [forward]
    if len(files) > 1:
        backward = {
            number: (target, source, [(j, i) for i, j in links])
            for number, (source, target, links) in _sentences(files[1]).items()
        }
        directions.append(backward)
    numbers = sorted(forward.keys() & directions[-1].keys())
    for number in numbers:
        if forward[number][:2] != directions[-1][number][:2]:
            raise UserError(
                f"Sentence pair {number} is not the reverse of that in {files[0].name}. "
                "The two files must be the two directions of the same texts.",
                files[1].path,
            )
    first, second = [forward[number][0] for number in numbers], [forward[number][1] for number in numbers]
    rows = (
        [(verse, i, j) for verse, number in enumerate(numbers) for i, j in sentences[number][2]]
        for sentences in directions
    )
    bitext = Bitext(list(map(str, numbers)), first, second)
    return OutsideLinks(bitext, [np.array(each, np.int64).reshape(-1, 3) for each in rows])


def _sentences(file: InputFile) -> dict[int, Sentence]:
    sentences: dict[int, Sentence] = {}
    lines = enumerate(lines_of(file.text), 1)
    for number, line in lines:
        if not line.strip():
            continue
        heading = _HEADING.match(line.lstrip())
        if not heading:
            raise UserError("A line that starts with “# Sentence pair” should be here.", file.path, number)
        if int(heading[1]) in sentences:
            raise UserError(f"Sentence pair {heading[1]} comes a second time.", file.path, number)
        target, linked = next(lines, (0, ""))[1].split(), " ".join(next(lines, (0, ""))[1].split())
        source = _SOURCE_WORD.findall(linked)
        if not source or source[0][0] != "NULL" or _SOURCE_WORD.sub("", linked).strip():
            message = "The line should read like “NULL ({ }) word ({ 1 2 })”. Is the file cut short?"
            raise UserError(message, file.path, number + 2)
        links = [(i, int(j) - 1) for i, (_, places) in enumerate(source[1:]) for j in places.split()]
        if not all(0 <= j < len(target) for _, j in links):
            raise UserError(f"A link points outside the {len(target)} words above.", file.path, number + 2)
        sentences[int(heading[1])] = [word for word, _ in source[1:]], target, links
    return sentences
