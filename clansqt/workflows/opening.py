"""From any input to a document: read, filter, measure, and choose a first look."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.settings import Settings
from clansqt.formats.questions import Question
from clansqt.model.arrays import Rows, as_rows, mask_of, rows_of
from clansqt.model.dataset import Dataset
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, Pairs
from clansqt.model.recipe import Note, ReadOptions, Recipe
from clansqt.workflows.attributes import grouped_by, informative_column, rows_where
from clansqt.workflows.sources import Source, read_source

if TYPE_CHECKING:
    from clansqt.measures.measure import Comparison, Measure

AnyPath = str | PathLike[str]
Where = Mapping[str, str] | Iterable[tuple[str, str]]

_ARRANGEMENT_FOR = {
    "cognates": "cognates",
    "features": "features",
    "features-sum": "features",
    "words": "words",
    "ldn": "words",
    "ldnd": "words",
}


@dataclass(frozen=True, eq=False)
class Opened:
    document: Document
    source: Source

    @property
    def session_path(self) -> Path | None:
        """The file that Save may overwrite: a plain .clans file of which nothing was set aside."""
        reading, path = self.source.reading, self.source.found.files[0].path
        is_plain = path.suffix.lower() == ".clans" and path.is_file()
        return path if reading.is_session and is_plain and not reading.set_aside else None

    @property
    def remarks(self) -> tuple[Note, ...]:
        """What this opening has to tell, without the old notes that a session carries."""
        reading = self.source.reading
        if reading.is_session:
            return (*reading.notes, *(Note(each) for each in reading.set_aside))
        return self.document.notes


@dataclass(frozen=True, eq=False)
class Plan:
    """A measure with all that it needs."""

    dataset: Dataset
    rows: Rows
    """The items that pass the filter."""
    measure: "Measure"
    settings: Settings

    def compare(self) -> "Comparison":
        comparison = self.measure.compare(self.dataset, self.rows, self.settings)
        if len(comparison.rows) < 2:
            reasons = "".join(f"\n{note.brief()}" for note in comparison.notes)
            raise UserError(f"Fewer than two items are left to compare.{reasons}")
        return comparison


def make_recipe(
    paths: AnyPath | Iterable[AnyPath],
    *,
    measure: str | None = None,
    where: Where = (),
    attributes: AnyPath | Iterable[AnyPath] = (),
    values: Kind | str | None = None,
    reading: ReadOptions | None = None,
    **options: Any,
) -> Recipe:
    """`options` are the measure's settings."""
    reading = reading or ReadOptions()
    if values is not None:
        reading = replace(reading, values=kind_called(values))
    if not (sources := _absolute(paths)):
        raise UserError("No file was given.")
    filters = where.items() if isinstance(where, Mapping) else where
    texts = tuple((column, str(value)) for column, value in filters)
    return Recipe(sources, reading, measure, options, texts, _absolute(attributes))


def kind_called(name: Kind | str) -> Kind:
    if name not in list(Kind):
        raise UserError(f"The values must be one of {', '.join(Kind)}, not {name}.")
    return Kind(name)


def open_document(paths: AnyPath | Iterable[AnyPath], *, group_by: str | None = None, **choices: Any) -> Document:
    """Open a map, ready-made values or raw data. `choices` are those of `make_recipe`."""
    return open_recipe(make_recipe(paths, **choices), group_by).document


def open_recipe(recipe: Recipe, group_by: str | None = None) -> Opened:
    return open_source(source_for(recipe), recipe, group_by)


def source_for(recipe: Recipe) -> Source:
    """Where a table's cells could be words, cognate sets or features, a named measure settles it."""
    wanted = _ARRANGEMENT_FOR.get(recipe.measure or "")
    if wanted is None or recipe.reading.arrangement:
        return read_source(recipe)
    try:
        source = read_source(recipe)
        guessed = source.preview and source.preview.decided.arrangement
        if guessed == wanted or guessed not in _ARRANGEMENT_FOR.values():
            return source
    except Question as question:
        if question.option != "arrangement":
            raise
    return read_source(replace(recipe, reading=replace(recipe.reading, arrangement=wanted)))


def open_source(source: Source, recipe: Recipe, group_by: str | None = None) -> Opened:
    reading, path = source.reading, source.found.files[0].path
    if isinstance(reading.content, Dataset):
        plan = plan_for(reading.content, recipe)
        document = _measured(plan, reading.notes)
        recipe = replace(recipe, measure=plan.measure.name, options=asdict(plan.settings))
    elif recipe.measure or recipe.options:
        return _measured_again(source, recipe, group_by)
    else:
        document = reading.content
        if recipe.reading.values not in (None, document.pairs.kind):
            kind = document.pairs.kind.label
            raise UserError(f"This file says what its values are ({kind}). Leave out --values.", path)
        document = _filtered(document, recipe, reversibly=reading.is_session)
        if not reading.is_session:
            document = document.changed(notes=(*reading.notes, *document.notes))
    if not reading.is_session:
        document = first_look(document.changed(recipe=recipe))
        if group_by is None and not document.groups.groups:
            features = set(getattr(reading.content, "features", ()))
            group_by = informative_column([each for each in document.attributes if each.name not in features])
    return Opened(document if group_by is None else grouped_by(document, group_by), source)


def plan_for(dataset: Dataset, recipe: Recipe) -> Plan:
    from clansqt.measures.registry import measure_named

    measure = measure_named(recipe.measure or dataset.measures[0])
    if measure.name not in dataset.measures:
        fitting = ", ".join(dataset.measures)
        raise UserError(f"The measure “{measure.name}” does not fit this data. These do: {fitting}.")
    if foreign := [name for name in recipe.options if name not in measure.settings.__dataclass_fields__]:
        known = ", ".join(measure.settings.options()) or "none"
        raise UserError(f"“{foreign[0]}” is no option of the measure “{measure.name}”. Its options: {known}.")
    options = {name: tuple(each) if isinstance(each, list) else each for name, each in recipe.options.items()}
    return Plan(dataset, rows_where(dataset, recipe.where), measure, measure.settings(**options))


def _measured(plan: Plan, notes: tuple[Note, ...]) -> Document:
    from clansqt.measures.all_pairs import pairs_of

    comparison = plan.compare()
    pairs, remarks = pairs_of(comparison)
    return _of_rows(plan.dataset, comparison.rows, pairs).changed(notes=(*notes, *remarks))


def _measured_again(source: Source, recipe: Recipe, group_by: str | None) -> Opened:
    """A map holds no raw data but its sequences."""
    document = source.reading.content
    assert isinstance(document, Document)
    if recipe.measure != "sequences" or not any(document.sequences or ()):
        problem = "This file holds ready-made values, so a measure and its options do not apply."
        raise UserError(problem, source.found.files[0].path)
    from clansqt.model.sequences import Sequences

    dataset = Sequences(names=document.names, attributes=document.attributes, sequences=document.sequences or ())
    reading = replace(source.reading, content=dataset, is_session=False)
    return open_source(replace(source, reading=reading), recipe, group_by)


def _of_rows(content: Dataset | Document, rows: Rows, pairs: Pairs) -> Document:
    sequences = getattr(content, "sequences", None)
    return Document(
        names=tuple(content.names[row] for row in rows),
        pairs=pairs,
        sequences=None if sequences is None else tuple(sequences[row] for row in rows),
        attributes=tuple(attribute.take(rows) for attribute in content.attributes),
    )


def _filtered(document: Document, recipe: Recipe, *, reversibly: bool) -> Document:
    """A saved map only leaves the other items out, so that saving it again loses nothing."""
    if not recipe.where:
        return document
    rows = rows_where(document, recipe.where)
    if not reversibly and not document.groups.groups:
        return _of_rows(document, rows, document.pairs.restricted(rows))
    left_out = np.union1d(document.scope.left_out, rows_of(~mask_of(rows, document.size)))
    return document.changed(scope=replace(document.scope, left_out=as_rows(left_out)))


def first_look(document: Document) -> Document:
    """With the cutoff and the number of dimensions that suit its values."""
    kind = document.pairs.kind
    # Attractions are meant as they are; both CLANS programs draw them all.
    if document.rule.cutoff is None and kind is not Kind.ATTRACTION:
        from clansqt.model.strongest import suggested_cutoff

        document = document.changed(rule=replace(document.rule, cutoff=suggested_cutoff(document.shown_pairs)))
    if kind in (Kind.DISTANCE, Kind.SIMILARITY):
        document = document.changed(forces=replace(document.forces, dims=2))
    return document


def _absolute(paths: AnyPath | Iterable[AnyPath]) -> tuple[str, ...]:
    several = [paths] if isinstance(paths, str | PathLike) else paths
    return tuple(dict.fromkeys(str(Path(path).expanduser().absolute()) for path in several))
