"""What is remembered between runs."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from clansqt.core.folders import own_folder

_RECENT_COUNT = 10


def _store() -> QSettings:
    return QSettings(str(own_folder("config") / "preferences.ini"), QSettings.Format.IniFormat)


def preference(name: str, default: Any) -> Any:
    return _store().value(name, default, type(default))


def set_preference(name: str, value: Any) -> None:
    _store().setValue(name, value)


def recent_files() -> list[Path]:
    return [Path(each) for each in preference("recent", [])]


def add_recent_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    set_preference("recent", [str(each) for each in paths][:_RECENT_COUNT])
