"""An output never takes the place of the data that it was made from."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from clansqt.core.errors import UserError
from clansqt.model.recipe import Recipe

AnyPath = str | os.PathLike[str]

_NEVER_RAW_DATA = (".clans", ".graphml", ".nwk", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".svg", ".pdf")


def check_not_input(output: AnyPath, inputs: Iterable[AnyPath]) -> None:
    """`inputs` are files or folders, as the user named them."""
    output = Path(output)
    if not os.path.isfile(output):  # noqa: PTH113 (never raises)
        return
    for each in inputs:
        place = Path(os.path.expanduser(each))  # noqa: PTH111 (never raises)
        with suppress(OSError, ValueError):
            if output.samefile(place) or _is_listed_in(output, place):
                raise UserError("This is one of the input files. Choose another name for the output.", output)
            if output.suffix.lower() not in _NEVER_RAW_DATA and _is_in_folder(output, place):
                raise UserError("This file is in the folder of input files. Choose a new name for the output.", output)


def check_not_source(output: AnyPath, recipe: Recipe | None) -> None:
    if recipe:
        check_not_input(output, (*recipe.sources, *recipe.attribute_tables))


def _is_in_folder(output: Path, folder: Path) -> bool:
    holders = (output.absolute().parent.resolve(), output.resolve().parent)
    return any(each.resolve() in holders for each in (folder, folder / "cldf"))


def _is_listed_in(output: Path, metadata: Path) -> bool:
    """CLDF's metadata stands for the tables that it names."""
    is_beside = metadata.suffix.lower() == ".json" and metadata.is_file() and _is_in_folder(output, metadata.parent)
    return is_beside and os.fsencode(f'"{output.name}"') in metadata.read_bytes()
