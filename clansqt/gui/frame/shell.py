"""The frame of the window. Features add their commands, panels and views to it."""

import sys
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QMainWindow,
    QMenu,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QTabWidget,
    QToolBar,
    QWidget,
)

from clansqt.core.errors import UserError
from clansqt.gui.frame.commands import MENUS, Command
from clansqt.gui.frame.panels import Panel
from clansqt.gui.toolkit.preferences import preference
from clansqt.gui.toolkit.theme import apply_theme
from clansqt.gui.toolkit.widgets import column, native_keys, plain_tip

if TYPE_CHECKING:
    from clansqt.gui.frame.workbench import Workbench

# Elsewhere Ctrl+Alt is AltGr, which types @, | and { on many keyboards. On a Mac, Alt alone does.
_PANEL_KEYS = "Ctrl+Alt" if sys.platform == "darwin" else "Alt"


class Shell(QMainWindow):
    open_requested = Signal(object)
    """A list of paths. Unsaved work has been asked about."""
    view_closed = Signal(str)
    """The user closed a view's tab; its owner then calls `remove_view`."""
    theme_changed = Signal()
    faulted = Signal()
    """An unexpected error was shown."""
    closed = Signal()
    """The window has closed for good, and its jobs have ended."""
    workbench: "Workbench"

    def __init__(self) -> None:
        super().__init__()
        self.panels: dict[str, Panel] = {}
        self.views: dict[str, QWidget] = {}
        """By name; the map is "map"."""
        self.active_view = "map"
        """The view that was used last, which zoom and export commands act on."""
        self._commands: dict[str, tuple[Command, QAction]] = {}
        self._menus = {name: self.menuBar().addMenu(f"&{name}") for name in MENUS}
        self._toolbar = QToolBar("Toolbar", movable=False, iconSize=QSize(20, 20))
        self._toolbar.setObjectName("toolbar")
        self._toolbar.toggleViewAction().setVisible(False)
        self._toolbar.setMinimumHeight(35)
        self.addToolBar(self._toolbar)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)

        self._beside = QTabWidget(documentMode=True, movable=True)
        self._beside.tabBar().setAccessibleName("Views")
        self._beside.tabBarClicked.connect(lambda index: self._activate(self._beside.widget(index)))
        self._beside.currentChanged.connect(self._follow_tab)
        self._splitter = QSplitter()
        self._splitter.addWidget(self._beside)
        self._beside.hide()
        self.pages = QStackedWidget()
        self.pages.addWidget(self._splitter)
        centre = QWidget()
        self.centre_layout = column(self.pages)
        self.centre_layout.setSpacing(0)
        centre.setLayout(self.centre_layout)
        self.setCentralWidget(centre)

        self._refresh_timer = QTimer(self, singleShot=True, interval=0)
        self._refresh_timer.timeout.connect(self._refresh_actions)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def add_commands(self, *commands: Command) -> None:
        for command in commands:
            self._commands[command.name] = command, self._action_for(command)
        for path in {command.menu for command in commands if command.menu}:
            self._arrange_menu(path)
        if any(command.toolbar is not None for command in commands):
            buttons = [(each.toolbar, action) for each, action in self._commands.values()]
            _arrange(self._toolbar, [(section, action) for section, action in buttons if section is not None])
        self.refresh_commands()

    @property
    def command_names(self) -> list[str]:
        return list(self._commands)

    def action(self, name: str) -> QAction:
        return self._commands[name][1]

    def menu(self, path: str) -> QMenu:
        if path not in self._menus:
            self._menus[path] = QMenu(path.rpartition("/")[2], self)
        return self._menus[path]

    def refresh_commands(self) -> None:
        """Ask `needs` and `checked` again. This follows every command and every change of the workbench."""
        self._refresh_timer.start()

    def add_panel(
        self, title: str, build: Callable[[], QWidget], side: Literal["left", "right"], *, shown: bool = True
    ) -> None:
        """`build` is called when the panel is first seen: with a document open, or after `show_panel`.

        The panel scrolls if its content is too tall. One that is not `shown` waits for `show_panel`.
        """
        area = Qt.DockWidgetArea.LeftDockWidgetArea if side == "left" else Qt.DockWidgetArea.RightDockWidgetArea
        neighbours = [each for each in self.panels.values() if self.dockWidgetArea(each) == area]
        panel = self.panels[title] = Panel(title, build, shown)
        self.addDockWidget(area, panel)
        if neighbours:
            self.tabifyDockWidget(neighbours[-1], panel)
        panel.hide()
        self.add_commands(
            Command(
                f"panel.{title}",
                title,
                "View/Panels",
                lambda: panel.hide() if panel.is_in_front else self.show_panel(title),
                shortcut=f"{_PANEL_KEYS}+{len(self.panels)}" if len(self.panels) < 10 else (),
                checked=lambda: panel.is_in_front,
                section=90,
            )
        )
        panel.visibilityChanged.connect(self.refresh_commands)

    def show_panel(self, title: str) -> QWidget:
        """Bring a panel to the front, and return what its `build` made."""
        panel = self.panels[title]
        content = panel.content
        panel.show()
        panel.raise_()
        return content

    def add_view(self, name: str, title: str, widget: QWidget) -> None:
        """The view named "map" fills the middle; the others open as tabs beside it."""
        from clansqt.gui.toolkit.controls import icon_button

        self.views[name] = widget
        if name == "map":
            self._splitter.insertWidget(0, widget)
            return
        index = self._beside.addTab(widget, title)
        close = icon_button("mdi6.close", f"Close {title}", lambda: self.view_closed.emit(name))
        close.setIconSize(QSize(12, 12))
        self._beside.tabBar().setTabButton(index, QTabBar.ButtonPosition.RightSide, close)
        self._beside.setCurrentIndex(index)
        self.active_view = name
        if self._beside.isHidden():
            self._beside.show()
            self._splitter.setSizes([2 * self.width(), 3 * self.width()])

    @property
    def front_view(self) -> str | None:
        """Of those beside the map."""
        return next((name for name, view in self.views.items() if view is self._beside.currentWidget()), None)

    def show_view(self, name: str) -> None:
        self._beside.setCurrentWidget(self.views[name])
        self.active_view = name

    def remove_view(self, name: str) -> None:
        widget = self.views.pop(name)
        self._beside.removeTab(self._beside.indexOf(widget))
        self._beside.setVisible(self._beside.count() > 0)
        widget.deleteLater()
        if self.active_view == name:
            self.active_view = "map"

    def when_safe_to_leave(self, then: Callable[[], object]) -> None:
        """Call `then` once unsaved work has been saved or given up."""
        raise NotImplementedError

    def follow_theme(self) -> None:
        apply_theme(preference("theme", "system"))
        self.theme_changed.emit()

    def show_views(self) -> None:
        self.pages.setCurrentWidget(self._splitter)

    def _action_for(self, command: Command) -> QAction:
        from clansqt.gui.toolkit.icons import icon

        action = QAction(command.title, self, checkable=command.checked is not None)
        keys = command.shortcut if isinstance(command.shortcut, list | tuple) else [command.shortcut]
        action.setShortcuts([each for key in keys for each in _key_sequences(key)])
        shortcut = native_keys(action)
        heading = f"{command.title} ({shortcut})" if shortcut else command.title
        action.setToolTip(plain_tip(f"{heading}\n{command.tip}") if command.tip else heading)
        action.setStatusTip(command.tip)
        if command.icon:
            action.setIcon(icon(command.icon))
            action.setIconVisibleInMenu(command.checked is None)
        action.triggered.connect(lambda: self._run(command))
        self.addAction(action)
        return action

    def _run(self, command: Command) -> None:
        try:
            if self._is_enabled(command):
                command.run()
        except UserError as error:
            self.workbench.fail(error)
        self.refresh_commands()

    def _is_enabled(self, command: Command) -> bool:
        if command.needs == "nothing" or not self.workbench.is_open:
            return command.needs == "nothing"
        if callable(command.needs):
            return bool(command.needs())
        return command.needs == "document" or len(self.workbench.selection) > 0

    def _refresh_actions(self) -> None:
        for command, action in self._commands.values():
            action.setEnabled(self._is_enabled(command))
            if command.checked and (command.needs == "nothing" or self.workbench.is_open):
                action.setChecked(bool(command.checked()))

    def _arrange_menu(self, path: str) -> None:
        entries: dict[QAction, int] = {}
        for command, action in self._commands.values():
            if command.menu == path:
                entries[action] = command.section
            elif command.menu and command.menu.startswith(f"{path}/"):
                submenu = self.menu("/".join(command.menu.split("/")[: path.count("/") + 2])).menuAction()
                entries[submenu] = min(entries.get(submenu, command.section), command.section)
        _arrange(self.menu(path), [(section, action) for action, section in entries.items()])
        if "/" in path:
            self._arrange_menu(path.rpartition("/")[0])

    def _follow_tab(self) -> None:
        if self.active_view != "map":
            self._activate(self._beside.currentWidget())

    def _follow_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        self._activate(focused)

    def _activate(self, widget: QWidget | None) -> None:
        for name, view in self.views.items():
            if widget and view.isAncestorOf(widget):
                self.active_view = name
                self.refresh_commands()


def _arrange(holder: QMenu | QToolBar, entries: Sequence[tuple[int, QAction]]) -> None:
    for action in holder.actions():
        holder.removeAction(action)
    for _, section in groupby(sorted(entries, key=lambda entry: entry[0]), key=lambda entry: entry[0]):
        if holder.actions():
            holder.addSeparator()
        holder.addActions([action for _, action in section])


def _key_sequences(key: object) -> list[QKeySequence]:
    return QKeySequence.keyBindings(key) if isinstance(key, QKeySequence.StandardKey) else [QKeySequence(str(key))]
