"""What the panel knows of a recipe's sources. It is gathered in a job, and lets go of the files' content."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from clansqt.core.wording import counted
from clansqt.formats.questions import Preview
from clansqt.measures.measure import Measure
from clansqt.measures.registry import measure_named
from clansqt.model.dataset import Dataset
from clansqt.model.pairs import Kind
from clansqt.model.recipe import Recipe
from clansqt.workflows.sources import Source

_MOST_CHOICES = 1000


@dataclass(frozen=True, eq=False)
class Findings:
    recipe: Recipe
    summary: str
    preview: Preview | None
    dataset: Dataset | None
    measures: tuple[Measure, ...]
    kind: Kind | None
    """Of ready-made values whose meaning the user may correct."""
    filters: Mapping[str, list[tuple[str, int]]]
    """The columns that sort the items into classes, with each class's size."""

    def describes(self, recipe: Recipe) -> bool:
        """Whether both recipes read the same data, whatever they then do with it."""
        return (
            replace(recipe, measure=self.recipe.measure, options=self.recipe.options, where=self.recipe.where)
            == self.recipe
        )


def findings_of(source: Source, recipe: Recipe) -> Findings:
    content, reader = source.reading.content, source.found.reader
    filters = {}
    for attribute in content.attributes:
        if not attribute.is_numeric:
            classes = [entry for entry in Counter(attribute.texts()).most_common() if entry[0]]
            if 1 < len(classes) <= _MOST_CHOICES and classes[0][1] > 1:
                filters[attribute.name] = classes
    if isinstance(content, Dataset):
        measures = tuple(map(measure_named, content.measures))
        return Findings(recipe, f"{reader.label}: {content.summary}", source.preview, content, measures, None, filters)
    kind = content.pairs.kind if source.preview or reader.name in ("phylip", "nexus-distances") else None
    summary = f"{reader.label}: {counted(content.size, 'item')}, {counted(content.pairs.count, 'pair')}"
    return Findings(recipe, summary, source.preview, None, (), kind, filters)
