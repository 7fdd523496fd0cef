"""A recipe's paths as a session holds them: relative to it, so that they move with it and name no home."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from clansqt.model.recipe import Recipe

_PATH = "$path"


def with_relative_paths(recipe: Recipe, folder: Path) -> Recipe:
    def stored(option: Any) -> Any:
        is_path = isinstance(option, str) and Path(option).is_absolute() and Path(option).exists()
        return {_PATH: _relative(option, folder)} if is_path else option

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


def _mapped(recipe: Recipe, path: Callable[[str], str], option: Callable[[Any], Any]) -> Recipe:
    return replace(
        recipe,
        sources=tuple(map(path, recipe.sources)),
        attribute_tables=tuple(map(path, recipe.attribute_tables)),
        options={name: option(value) for name, value in recipe.options.items()},
    )


def _relative(text: str, folder: Path) -> str:
    path, home = Path(text), Path.home()
    if path.is_relative_to(home) and not folder.is_relative_to(home):
        return f"~/{path.relative_to(home).as_posix()}"
    if path.anchor != folder.anchor:
        return path.as_posix()
    relative = Path(os.path.relpath(path, folder)).as_posix()
    return f"./{relative}" if relative.startswith("~") else relative
