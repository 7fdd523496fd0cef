"""Columns that several word-list formats have."""

import re
from collections.abc import Sequence
from functools import cache

from clansqt.model.attributes import Attribute

_LEVELS = 3
_TWO_CONSONANTS = re.compile("([pbtdʈɖkg])([fvszʃʒɕʑʂʐɬɮpbx])")


def level_attributes(name: str, paths: Sequence[str], separator: str) -> list[Attribute]:
    """A classification such as "Germanic;West" as "Clade" and "Clade 2". A short path repeats its end."""
    split = [[level.strip() for level in path.split(separator) if level.strip()] or [""] for path in paths]
    return [
        Attribute.of_texts(f"{name} {depth}" if depth > 1 else name, (levels[:depth][-1] for levels in split))
        for depth in range(1, min(_LEVELS, max(map(len, split), default=0)) + 1)
    ]


def filled(attributes: Sequence[Attribute]) -> tuple[Attribute, ...]:
    return tuple(each for each in attributes if any(each.texts()))


def from_segments(cells: Sequence[str]) -> list[str]:
    """Space-separated segments as plain IPA: an affricate is tied, and of "written/sound" the sound stays."""
    sound = cache(lambda segment: _TWO_CONSONANTS.sub("\\1\u0361\\2", segment.rpartition("/")[2]))
    return ["".join(map(sound, cell.split())) for cell in cells]


def lines_of(text: str) -> list[str]:
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
