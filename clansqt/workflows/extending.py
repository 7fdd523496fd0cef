"""Adding sequences to a map that keeps its positions and groups."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.files import gather
from clansqt.formats.proteins.fasta import read_sequences
from clansqt.measures.search.screening import bare, screened
from clansqt.measures.search.settings import SearchSettings
from clansqt.model.arrays import Floats, as_rows
from clansqt.model.attributes import Attribute, find_attribute
from clansqt.model.document import Document
from clansqt.model.edges import EdgeRule
from clansqt.model.pairs import Kind, PairList, Pairs
from clansqt.model.recipe import Note, Recipe
from clansqt.workflows.layout import complete, start_run
from clansqt.workflows.opening import AnyPath, make_recipe

if TYPE_CHECKING:
    from clansqt.measures.search.scale import Scale

ADDED_FROM = "Added from"

_CLOSENESS_OF_ZERO = 745
"""That of the smallest float stands in for an E-value of 0."""


class ForeignScale(UserError):
    """The map's values do not come from a sequence search."""


class _Additions(NamedTuple):
    """The records that the map lacks."""

    names: tuple[str, ...]
    sequences: tuple[str, ...]
    origins: list[str]
    skipped_any: bool
    notes: tuple[Note, ...]


def search_settings(document: Document) -> SearchSettings:
    """The built-in search, otherwise as the map was searched, if it says."""
    recipe = document.recipe
    options = recipe.options if recipe and recipe.measure == "sequences" else {}
    known = {name: value for name, value in options.items() if name in SearchSettings.options()}
    return replace(SearchSettings(**known), program="built-in", bits_per_residue=document.pairs.kind is Kind.SCORE)


def extended(
    document: Document,
    paths: AnyPath | Iterable[AnyPath],
    *,
    afresh: bool = False,
    max_evalue: float | None = None,
) -> tuple[Document, tuple[Note, ...]]:
    """With the FASTA files' sequences as its last items, settled among the old ones, which stay in place.

    `afresh` replaces the map's own values too.
    """
    from clansqt.measures.search.pairs import pairs_among_all
    from clansqt.measures.search.scale import Scale, scale_of

    old = tuple(map(bare, document.sequences or ("",) * document.size))
    usable, _ = screened(document.names, old, proteins=True)
    if not len(usable):
        raise UserError("This map has no sequences to compare new ones with.")
    while document.scope.subsets:
        document = document.outside()
    settings = search_settings(document)
    settings = settings if max_evalue is None else replace(settings, max_evalue=max_evalue)
    sources = make_recipe(paths).sources
    new = _additions(document, old, sources)
    scale = scale_of(document.pairs, old, usable, settings)
    if scale is None and not afresh:
        raise ForeignScale(
            "This map's values do not follow its sequences' alignments, so new pairs cannot be put on "
            "their scale. Searching all pairs afresh replaces them with E-values."
        )
    rule = document.rule
    if scale is None:
        scale, settings = Scale(Kind.EVALUE), replace(settings, bits_per_residue=False)
        rule = EdgeRule(cutoff=1e-4, strongest=rule.strongest)

    names = document.names + new.names
    found, remarks = pairs_among_all(names, old + new.sequences, settings, 0 if afresh else document.size)
    found = replace(found, values=scale.converted(found.values))
    grown = document.changed(
        names=names,
        sequences=(*(document.sequences or ()), *new.sequences),
        pairs=found if afresh else _joined(document.pairs, found, rule),
        attributes=_grown_attributes(document, new.origins),
        rule=rule,
        recipe=_grown_recipe(document.recipe, sources, new.skipped_any),
    )
    if document.positions is not None:
        grown = grown.changed(positions=_placed(document.positions, found, document.forces.dims))
    if document.laid_out:
        grown = complete(start_run(grown, movable=as_rows(range(document.size, grown.size)))).applied_to(grown)
    lacking = tuple(document.names[row] for row in np.setdiff1d(np.arange(document.size), usable))
    unsearched = [Note("Items of the map that could not be searched", lacking)] if lacking else []
    return grown, (*new.notes, *unsearched, *remarks, *_about(scale))


def _additions(document: Document, old: Sequence[str], paths: Sequence[str]) -> _Additions:
    files = gather(paths)
    records, notes = read_sequences(files)
    present = set(zip(map(str.strip, document.names), (each.rstrip("*") for each in old), strict=True))
    is_new = [record not in present for record in zip(records.names, records.sequences, strict=True)]
    rows = np.flatnonzero(is_new).tolist()
    if not rows:
        raise UserError("All of these sequences are in the map already.", files[0].path)
    names, taken = tuple(records.names[row] for row in rows), set(document.names)
    skipped = tuple(name for name, new in zip(records.names, is_new, strict=True) if not new)
    remarks = (
        Note("Sequences that were in the map already", skipped),
        Note("New sequences that share their name with another item", tuple(each for each in names if each in taken)),
    )
    origins = [records.attributes[0].text(row) if records.attributes else files[0].name for row in rows]
    sequences = tuple(records.sequences[row] for row in rows)
    return _Additions(names, sequences, origins, bool(skipped), (*notes, *(note for note in remarks if note.items)))


def _joined(old: Pairs, new: PairList, rule: EdgeRule) -> PairList:
    if not isinstance(old, PairList):
        places = np.flatnonzero(~np.isnan(old.merged))
        old = PairList(old.size, old.kind, *old.ends(places), old.merged[places])
    # Without a cutoff every stored pair is an edge, so new ones may be no weaker than the old.
    weakest = old.closeness.min() if rule.cutoff is None and old.count else -np.inf
    kept = new.closeness >= weakest
    first, second = np.r_[old.first, new.first[kept]], np.r_[old.second, new.second[kept]]
    return replace(old, size=new.size, first=first, second=second, values=np.r_[old.values, new.values[kept]])


def _grown_attributes(document: Document, origins: list[str]) -> tuple[Attribute, ...]:
    rows = as_rows(np.r_[: document.size, [-1] * len(origins)])
    earlier = find_attribute(document.attributes, ADDED_FROM)
    added = Attribute.of_texts(ADDED_FROM, [*(earlier.texts() if earlier else [""] * document.size), *origins])
    return (*(each.take(rows) for each in document.attributes if each is not earlier), added)


def _grown_recipe(recipe: Recipe | None, paths: Sequence[str], repeats: bool) -> Recipe | None:
    """None where recomputing would lose the new items, or would read the `repeats` from two files."""
    if recipe is None or recipe.measure != "sequences" or recipe.where:
        return None
    sources = tuple(dict.fromkeys([*recipe.sources, *paths]))
    from_a_map = any(each.lower().endswith(".clans") for each in recipe.sources)
    return None if from_a_map or (repeats and sources != recipe.sources) else replace(recipe, sources=sources)


def _placed(old: Floats, found: PairList, dims: int) -> Floats:
    """New items without a relative in the old map go to its rim."""
    count, random = found.size - len(old), np.random.default_rng(0)
    centre = old.mean(axis=0)
    radius = np.linalg.norm(old - centre, axis=1).max() or 1
    directions = random.normal(size=(count, 3)) * (1, 1, dims == 3)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)

    least = found.kind.closeness(1e-3) if found.kind is Kind.EVALUE else 0
    links = (found.first < len(old)) & (found.second >= len(old)) & (found.closeness > least)
    relative, new = found.first[links], found.second[links] - len(old)
    closeness = np.minimum(found.closeness[links], _CLOSENESS_OF_ZERO)
    best = np.zeros(count)
    np.maximum.at(best, new, closeness)
    # A steep weight keeps an item with its own family, not halfway to a larger one.
    weights = (closeness / best[new]) ** 16
    sums = np.column_stack([np.bincount(new, weights * old[relative, axis], count) for axis in range(3)])
    totals = np.bincount(new, weights, count)[:, None]
    beside = sums / np.maximum(totals, 1) + 0.01 * radius * directions
    return np.vstack([old, np.where(totals > 0, beside, centre + radius * directions)])


def _about(scale: "Scale") -> tuple[Note, ...]:
    if scale.kind is not Kind.EVALUE or abs(np.log10(at := scale.converted(np.array(1e-10))) + 10) < 1:
        return ()
    return (Note(f"New values were put on the map's own scale, where an E-value of 1e-10 counts as {at:.0e}."),)
