"""Names for formats in which each must be unique."""

from collections.abc import Sequence

from clansqt.model.recipe import Note


def distinct_names(names: Sequence[str], pattern: str = "{} ({})") -> list[str]:
    """The second item of a name gets a 2, and so on. Names that differ only in case count as the same."""
    taken = {name.casefold() for name in names}
    counts: dict[str, int] = {}
    distinct = []
    for name in names:
        key = name.casefold()
        counts[key] = counts.get(key, 0) + 1
        if counts[key] > 1:
            while pattern.format(name, counts[key]).casefold() in taken:
                counts[key] += 1
            name = pattern.format(name, counts[key])
            taken.add(name.casefold())
        distinct.append(name)
    return distinct


def renaming_notes(old: Sequence[str], new: Sequence[str]) -> list[Note]:
    changes = tuple(f"{before} → {after}" for before, after in zip(old, new, strict=True) if before != after)
    return [Note("Names that were changed to suit the format or to be unique", changes)] if changes else []
