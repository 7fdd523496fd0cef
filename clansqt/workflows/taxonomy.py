"""The NCBI lineage of each item as attributes, and groups by one of its ranks."""

import re
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.model.attributes import Attribute
from clansqt.model.document import Document
from clansqt.model.groups import groups_by_label
from clansqt.model.recipe import Note
from clansqt.workflows.grouping import PATTERNS, Grouping

if TYPE_CHECKING:
    from clansqt.formats.proteins.taxdump import Lineage

RANKS = ("domain", "kingdom", "phylum", "class", "order", "family", "genus", "species")
DEFAULT_RANK = "phylum"
LINEAGE = "NCBI lineage"

_RANK_ALIASES = {"superkingdom": "domain", "acellular root": "domain"}
_TAXON_ID = re.compile(r"(?:\bOX|tax_?id|\btaxon)[=:|] ?(\d{1,9})\b", re.IGNORECASE)
_TAGGED = re.compile(r"\b(?:OS|Tax|organism)=(.+?)(?= \w+=|\]|$)")
_BRACKETED = re.compile(PATTERNS["Organism in brackets"])
_MOST_WORDS = 6


def rank_column(rank: str) -> str:
    return f"NCBI {rank}"


def grouped_by_taxonomy(
    document: Document, taxdump: str | PathLike[str], rank: str = DEFAULT_RANK, column: str | None = None
) -> Grouping:
    """Organisms are taken from the items' names, or from a `column` of organism names or taxon ids."""
    from clansqt.formats.proteins.taxdump import read_lineages

    if rank not in RANKS:
        raise UserError(f"The rank must be one of {', '.join(RANKS)}, not {rank}.")
    texts = document.names if column is None else document.attribute(column).texts()
    clues = []
    for index, text in enumerate(texts):
        report("Finding organisms", index, len(texts))
        clues.append(list(_clues(text, is_organism=column is not None)))
    distinct = {clue for each in clues for clue in each}
    names, ids = (
        [each for each in distinct if isinstance(each, str)],
        [each for each in distinct if isinstance(each, int)],
    )
    known = {clue: _shared(found) for clue, found in read_lineages(Path(taxdump), names, ids).items()}
    lineages = [next((known[clue] for clue in each if clue in known), ()) for each in clues]
    if not any(lineages):
        raise UserError(
            f"No organism was recognised, for example in “{texts[0]}”. Names need one in brackets, as in "
            "[Homo sapiens], or after OS=, OX= or TaxID=. Or choose a column of organisms or taxon ids."
        )
    document = document.with_attributes(*_attributes(lineages))
    labels = document.attribute(rank_column(rank)).texts()
    unplaced = [
        (name, lineage) for name, lineage, label in zip(document.names, lineages, labels, strict=True) if not label
    ]
    notes = (
        Note("Items whose organism was not found", tuple(name for name, lineage in unplaced if not lineage)),
        Note(
            f"Items whose organism has no {rank}, or shares its name with one of another {rank}",
            tuple(name for name, lineage in unplaced if lineage),
        ),
    )
    groups = groups_by_label(rank_column(rank), labels)
    if not groups.groups:
        raise UserError(f"None of these organisms has a {rank} in this taxonomy. Choose another rank.")
    return document.with_group_set(groups), tuple(each for each in notes if each.items)


def _clues(text: str, is_organism: bool) -> Iterator[str | int]:
    """Taxon ids and names to look up, the surest first. A strain that NCBI lacks falls back on its species."""
    if is_organism and text.isdecimal():
        yield int(text[:10])
        return
    yield from map(int, _TAXON_ID.findall(text))
    organisms = [*_TAGGED.findall(text), *_BRACKETED.findall(text)]
    organisms = [text, *organisms] if is_organism or not organisms else organisms
    spellings = [organism.replace("_", " ").split() for organism in organisms]
    yield from (" ".join(organism.split()) for organism in organisms)
    yield from map(" ".join, spellings)
    # An untagged name's first word alone, such as "Major", is too often some genus by chance.
    fewest = 1 if is_organism or organisms != [text] else 2
    for count in range(_MOST_WORDS, fewest - 1, -1):
        yield from (" ".join(words[:count]) for words in spellings if len(words) > count and words[0].istitle())


def _shared(lineages: Sequence["Lineage"]) -> "Lineage":
    """What the taxa of one name have in common."""
    return tuple(taxon for taxon in lineages[0] if all(taxon in other for other in lineages[1:]))


def _attributes(lineages: Sequence["Lineage"]) -> list[Attribute]:
    by_identity = {id(lineage): lineage for lineage in lineages}
    columns = {
        key: {_RANK_ALIASES.get(rank, rank): name for rank, name in lineage}
        | {LINEAGE: "; ".join(taxon.name for taxon in lineage)}
        for key, lineage in by_identity.items()
    }
    return [
        Attribute.of_texts(title, (columns[id(lineage)].get(key, "") for lineage in lineages))
        for key, title in (*((rank, rank_column(rank)) for rank in RANKS), (LINEAGE, LINEAGE))
    ]
