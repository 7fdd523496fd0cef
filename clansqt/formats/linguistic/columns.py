"""Columns that several word-list formats have."""

import re
from collections import Counter
from collections.abc import Sequence

from clansqt.model.attributes import Attribute
from clansqt.model.cells import coded

_LEVELS = 3
_RELATIVE = re.compile("(?:(?:north|south|east|west)(?:ern)?[ -]?|central|insular|continental|nuclear)+", re.IGNORECASE)


def level_attributes(name: str, paths: Sequence[str], separator: str) -> list[Attribute]:
    """A classification such as "Germanic;West" as "Clade" and "Clade 2". A short path repeats its end."""
    distinct, codes = coded(paths)
    split = [tuple(level.strip() for level in path.split(separator) if level.strip()) for path in distinct]
    return [
        Attribute.of_texts(f"{name} {depth}" if depth > 1 else name, _labels([each[:depth] for each in split])).take(
            codes
        )
        for depth in range(1, min(_LEVELS, max(map(len, split), default=0)) + 1)
    ]


def _labels(lineages: Sequence[tuple[str, ...]]) -> list[str]:
    """Each one's last level, with the level above where it would not be clear alone: "West (Germanic)"."""
    uses = Counter(lineage[-1] for lineage in set(lineages) if lineage)

    def label(above: tuple[str, ...], own: str) -> str:
        return f"{own} ({above[-1]})" if above and (uses[own] > 1 or _RELATIVE.fullmatch(own)) else own

    return [label(lineage[:-1], lineage[-1]) if lineage else "" for lineage in lineages]


def filled(attributes: Sequence[Attribute]) -> tuple[Attribute, ...]:
    return tuple(each for each in attributes if each.is_numeric or each.values.any())
