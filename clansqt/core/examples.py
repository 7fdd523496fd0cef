"""The maps that come with clansqt."""

import json
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

RESOURCES = Path(import_module("clansqt.resources").__path__[0])


class Example(NamedTuple):
    path: Path
    title: str
    description: str
    credit: str
    picture: Path


def examples() -> list[Example]:
    """The first is the one to start with."""
    folder = RESOURCES / "examples"
    return [
        Example(
            folder / each["file"],
            each["title"],
            each["description"],
            each["credit"],
            folder / each["picture"],
        )
        for each in json.loads((folder / "examples.json").read_bytes())
    ]
