"""A document, or a measure's values as they are computed, to the format that the extension names."""

from collections.abc import Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from clansqt.core.errors import UserError
from clansqt.formats.outputs import check_not_input, check_not_source
from clansqt.formats.registry import MATRIX_WRITERS, writer_for
from clansqt.model.dataset import Dataset
from clansqt.model.document import Document
from clansqt.model.pairs import Pairs
from clansqt.model.recipe import Note, Recipe
from clansqt.workflows.attributes import column_of
from clansqt.workflows.opening import open_source, plan_for, source_for

if TYPE_CHECKING:
    from clansqt.measures.measure import LazyMatrix


def save(document: Document, path: str | PathLike[str]) -> tuple[Note, ...]:
    """The notes say what the format could not hold as it is."""
    path = Path(path)
    check_not_source(path, document.recipe)
    if path.suffix.lower() in MATRIX_WRITERS:
        return _save_matrix([document.names[row] for row in document.rows], document.shown_pairs, path)
    return tuple(writer_for(path)(document, path) or ())


def save_comparison(recipe: Recipe, path: str | PathLike[str], group_by: str | None = None) -> tuple[Note, ...]:
    """From raw data to a file. A matrix is written as it is computed, so it is whole at any size."""
    path = Path(path)
    writer_for(path)
    if not path.absolute().parent.is_dir():
        raise UserError("The folder for this file does not exist.", path)
    source = source_for(recipe)
    if not source.reading.is_session or source.reading.set_aside or path.suffix.lower() != ".clans":
        check_not_input(path, (file.path for file in source.found.files))
        check_not_source(path, recipe)
    dataset = source.reading.content
    if isinstance(dataset, Dataset) and path.suffix.lower() in MATRIX_WRITERS:
        if group_by is not None:  # A matrix holds no groups, but a wrong name is still a mistake.
            column_of(dataset, group_by)
        comparison = plan_for(dataset, recipe).compare()
        written = _save_matrix([dataset.names[row] for row in comparison.rows], comparison.values, path)
        return (*source.reading.notes, *comparison.notes, *written)
    opened = open_source(source, recipe, group_by)
    return (*opened.remarks, *save(opened.document, path))


def _save_matrix(names: Sequence[str], values: "Pairs | LazyMatrix", path: Path) -> tuple[Note, ...]:
    from clansqt.formats.tabular.matrices.writing import SquareRows, rows_of_pairs
    from clansqt.measures.all_pairs import full_rows

    blocks = rows_of_pairs if isinstance(values, Pairs) else full_rows
    return tuple(writer_for(path)(SquareRows(names, values.kind, partial(blocks, values)), path))  # type: ignore[arg-type]
