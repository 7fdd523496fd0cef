"""Finding items by the names that other programs give them."""

import re
from collections.abc import Callable, Iterable, Sequence

_VERSION = re.compile(r"\.\d+$")


def first_word(name: str) -> str:
    return name.split(None, 1)[0] if name.strip() else ""


def _accessions(name: str) -> Iterable[str]:
    """Search tools shorten `sp|P12345|CRBN_HUMAN` to one of its fields, some without the version."""
    fields = [field for field in first_word(name).split("|") if len(field) > 3]
    return {*fields, *(_VERSION.sub("", field) for field in fields)}


class NameIndex:
    """Looks a name up whole, then by its first word, then as an accession inside that word."""

    _KEYS: tuple[Callable[[str], Iterable[str]], ...] = (
        lambda name: (name.strip(),),
        lambda name: (first_word(name),),
        _accessions,
    )

    def __init__(self, names: Sequence[str]):
        self._names = names
        self._tables: list[dict[str, list[int]]] = []

    def rows(self, name: str) -> list[int]:
        """The items that match best: none, one, or several that the name cannot tell apart."""
        name, word = name.strip(), first_word(name)
        if found := self._table(0).get(name):
            return found
        # "Old English" is not "Old Norse", but an accession identifies a protein whatever follows it.
        if name != word and word.isalpha():
            return []
        if found := self._table(1).get(word) or self._table(2).get(word):
            return found
        # BLAST also goes the other way, and writes XP_1.1 as ref|XP_1.1|.
        return sorted({row for field in word.split("|")[1:2] for row in self._table(1).get(field, [])})

    def _table(self, level: int) -> dict[str, list[int]]:
        if level == len(self._tables):
            table: dict[str, list[int]] = {}
            for row, name in enumerate(self._names):
                for key in self._KEYS[level](name):
                    table.setdefault(key, []).append(row)
            self._tables.append(table)
        return self._tables[level]
