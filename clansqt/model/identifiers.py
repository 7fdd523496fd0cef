"""Finding items by the names that other programs give them."""

import re
from collections.abc import Callable, Iterable, Sequence

_VERSION = re.compile(r"\.\d+$")
_PDB_CHAIN = re.compile(r"\bpdb\|(\w+)\|(\w+)")
_ACCESSION = re.compile(r"(?:gi\|\d+\|)?[a-z]{2,3}\|([^|\s]+)\|")


def first_word(name: str) -> str:
    return name.split(None, 1)[0] if name.strip() else ""


def accession(name: str) -> str | None:
    """Of a header in NCBI's or UniProt's style, such as `sp|P12345|CRBN_HUMAN Protein cereblon`."""
    found = _ACCESSION.match(name)
    return (*_chains(first_word(name)), found[1])[0] if found else None


def _chains(word: str) -> list[str]:
    """BLAST spells one chain `pdb|4CI1|B` or `4CI1_B`."""
    return ["_".join(parts) for parts in _PDB_CHAIN.findall(word)]


def _accessions(name: str) -> Iterable[str]:
    """Search tools shorten `sp|P12345|CRBN_HUMAN` to one of its fields, some without the version."""
    word = first_word(name)
    fields = [field for field in word.split("|") if len(field) > 3]
    return {*fields, *(_VERSION.sub("", field) for field in fields), *_chains(word)}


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
        bare = _chains(word) or word.split("|")[1:2]
        return self._table(1).get(bare[0], []) if bare else []

    def _table(self, level: int) -> dict[str, list[int]]:
        if level == len(self._tables):
            table: dict[str, list[int]] = {}
            for row, name in enumerate(self._names):
                for key in self._KEYS[level](name):
                    table.setdefault(key, []).append(row)
            self._tables.append(table)
        return self._tables[level]
