"""One record behind each menu item, tool button and shortcut."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from PySide6.QtGui import QKeySequence

MENUS = ("File", "Edit", "Select", "Groups", "Layout", "View", "Analyse", "Help")

Shortcut = str | QKeySequence.StandardKey


class Command(NamedTuple):
    name: str
    """What `Shell.action` finds it by, such as "file.save"."""
    title: str
    menu: str | None
    """One of MENUS, or a submenu such as "File/Export"; None for a key or button alone."""
    run: Callable[[], object]
    shortcut: Shortcut | Sequence[Shortcut] = ()
    icon: str | None = None
    """A qtawesome name, from the "mdi6." set."""
    tip: str = ""
    needs: Literal["nothing", "document", "selection"] | Callable[[], bool] = "document"
    """A function is asked only while a document is open."""
    checked: Callable[[], bool] | None = None
    section: int = 50
    """Orders a menu; a line separates sections."""
    toolbar: int | None = None
    """Its section of the toolbar, if it has a button there."""
