"""A recipe's paths as a session holds them: relative to it, so that they move with it and name no home."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from clansqt.model.recipe import Note, Recipe

_PATH = "$path"


def with_relative_paths(recipe: Recipe, folder: Path) -> Recipe:
    def stored(option: Any) -> Any:
        if isinstance(option, list | tuple):
            return tuple(map(stored, option))
        return {_PATH: _relative(os.fspath(option), folder)} if _is_path(option) else option

    return _mapped(recipe, lambda path: _relative(path, folder), stored)


def with_absolute_paths(recipe: Recipe, folder: Path) -> Recipe:
    """Touches no file."""

    def absolute(path: str) -> str:
        return os.path.normpath(Path.home() / path[2:] if path.startswith("~/") else folder / path)

    def restored(option: Any) -> Any:
        if isinstance(option, list):
            return tuple(map(restored, option))
        return absolute(str(option[_PATH])) if isinstance(option, dict) and _PATH in option else option

    return _mapped(recipe, absolute, restored)


def without_home(note: Note) -> Note:
    """Notes may quote an error, and so a path."""
    home = re.compile(rf"(?<![\w/]){re.escape(str(Path.home()))}(?=[/\\])")
    return Note(home.sub("~", note.text), tuple(home.sub("~", item) for item in note.items))


def _mapped(recipe: Recipe, path: Callable[[str], str], option: Callable[[Any], Any]) -> Recipe:
    return replace(
        recipe,
        sources=tuple(map(path, recipe.sources)),
        attribute_tables=tuple(map(path, recipe.attribute_tables)),
        options={name: option(value) for name, value in recipe.options.items()},
    )


def _is_path(option: Any) -> bool:
    if not isinstance(option, str):
        return isinstance(option, os.PathLike)
    return Path(option).is_absolute() and (os.path.lexists(option) or Path(option).is_relative_to(Path.home()))


def _relative(text: str, folder: Path) -> str:
    # A linked file keeps its own name, since that may be the name of an item.
    path, home = Path(os.path.realpath(Path(text).parent), Path(text).name), Path.home().resolve()
    if path.is_relative_to(home) and not folder.is_relative_to(home):
        return f"~/{path.relative_to(home).as_posix()}"
    if path.anchor != folder.anchor:
        return path.as_posix()
    relative = Path(os.path.relpath(path, folder)).as_posix()
    return f"./{relative}" if relative.startswith("~") else relative
