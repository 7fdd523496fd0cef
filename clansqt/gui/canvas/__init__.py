"""The map in the middle of the window, and the tools and camera commands of all views."""

from collections.abc import Callable
from functools import partial

from clansqt.gui.canvas.camera_dialog import ask_for_camera
from clansqt.gui.canvas.menu import show_menu
from clansqt.gui.canvas.navigation import Navigator
from clansqt.gui.canvas.tools import Tool, Tools
from clansqt.gui.canvas.view import SceneView
from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.scene.map import map_scene
from clansqt.workflows.figures import with_style

__all__ = ["CONTROLS", "SceneView", "active_view", "install"]

CONTROLS = (
    ("Drag", "Rotate a 3D map; pan anything else"),
    ("Shift+drag, right or middle drag", "Pan"),
    ("Ctrl+drag", "Turn the map in the plane of the screen"),
    ("Wheel, pinch", "Zoom at the pointer"),
    ("Point at an item", "Show its name and groups"),
    ("Click", "Select an item, a branch or a group's label; on the background, select nothing"),
    ("Double-click", "Select an item's whole group; on the background, fit everything"),
    ("Right-click", "List what can be done with the selection, or with the item there"),
    ("Drag with the rectangle or lasso", "Select what is inside"),
    ("Shift while selecting", "Add to the selection"),
    ("Ctrl or Alt while selecting", "Take out of the selection"),
    ("Shift+Ctrl while selecting", "Keep only what was selected already"),
    ("Drag with the move tool", "Move the selected points"),
    ("Drag a group's label", "Put the label there"),
    ("Esc while dragging", "Drop the rectangle or lasso"),
    ("Arrow keys", "Rotate a 3D map by 5°; pan anything else"),
    ("Shift+arrow keys", "Pan"),
    ("[ and ]", "Turn the map by 5° in the plane of the screen"),
    ("+ and −", "Zoom in and out"),
    ("Home", "Fit everything"),
    ("Page Down and Page Up", "Select the next or previous item"),
)

_TOOLS: tuple[tuple[Tool, str, str, str, str], ...] = (
    ("navigate", "Rotate and pan", "V", "cursor-default-outline", "Drag to rotate or pan; click to select."),
    ("rectangle", "Select by rectangle", "R", "select", "Shift adds, and Ctrl takes away."),
    ("lasso", "Select by lasso", "L", "lasso", "Shift adds, and Ctrl takes away."),
    ("move", "Move points", "M", "cursor-move", "Drag the selected points of the map."),
)


def active_view(shell: Shell) -> SceneView | None:
    """The view that was used last, if it shows something."""
    widget = shell.views.get(shell.active_view)
    view = widget if widget is None or isinstance(widget, SceneView) else widget.findChild(SceneView)
    return view if view and view.shot else None


def install(shell: Shell) -> None:
    view = SceneView(shell.workbench, "map", map_scene)
    shell.add_view("map", "Map", view)
    Tools.of(shell.workbench).menu_requested.connect(partial(show_menu, shell))
    shell.add_commands(*_tool_commands(shell), *_camera_commands(shell), *_map_commands(shell, view))
    _fit_new_layouts(shell, view)


def _fit_new_layouts(shell: Shell, view: SceneView) -> None:
    """A subset or a restart puts the points elsewhere, and a zoomed camera would be left looking at nothing."""
    depth = 0

    def follow(fields: frozenset[str]) -> None:
        nonlocal depth
        document = shell.workbench.document
        before, depth = depth, len(document.scope.subsets)
        if "names" not in fields and (depth != before or ("laid_out" in fields and not document.laid_out)):
            view.navigator.fit()

    shell.workbench.changed.connect(follow)


def _tool_commands(shell: Shell) -> list[Command]:
    tools = Tools.of(shell.workbench)

    def is_chosen(tool: Tool) -> bool:
        return tools.tool == tool

    return [
        *(
            Command(
                f"tool.{tool}", title, "Select", partial(tools.choose, tool), key, f"mdi6.{icon}", tip,
                checked=partial(is_chosen, tool), section=5, toolbar=30,
            )
            for tool, title, key, icon, tip in _TOOLS
        ),
        Command(
            "tool.whole_groups", "Pick whole groups", "Select", tools.toggle_whole_groups, (), "mdi6.select-group",
            "A point picked with the mouse brings its group.", checked=lambda: tools.whole_groups, section=6,
            toolbar=30,
        ),
    ]  # fmt: skip


def _camera_commands(shell: Shell) -> list[Command]:
    def moving(move: Callable[[Navigator], object]) -> Callable[[], object]:
        return lambda: (view := active_view(shell)) and move(view.navigator)

    command = partial(Command, menu="View", section=10)
    return [
        command(
            "view.fit", "Fit everything", run=moving(Navigator.fit), shortcut="Ctrl+0", toolbar=40,
            icon="mdi6.fit-to-screen-outline", tip="Show the whole picture, and keep it so as it changes.",
        ),
        command(
            "view.fit_most", "Fit all but outliers", run=moving(Navigator.zoom_past_outliers), shortcut="Ctrl+9",
            tip="Leave the few points that lie far from the rest out of sight.",
        ),
        command(
            "view.zoom_to_selection", "Zoom to the selection", run=moving(Navigator.zoom_to_selection),
            shortcut="Z", icon="mdi6.magnify-scan", needs="selection", toolbar=40,
        ),
        command("view.zoom_in", "Zoom in", run=moving(lambda it: it.zoom_by(1.5)), shortcut=("Ctrl++", "Ctrl+=")),
        command("view.zoom_out", "Zoom out", run=moving(lambda it: it.zoom_by(1 / 1.5)), shortcut="Ctrl+-"),
        command(
            "view.centre", "Centre", run=moving(Navigator.centre), shortcut="C",
            tip="Put the selection, or everything, in the middle. The map then rotates about it.",
        ),
        command("view.reset", "Reset the view", run=moving(Navigator.reset), tip="Undo all rotation and zoom."),
        command("view.camera", "Zoom and rotation…", run=moving(partial(ask_for_camera, shell))),
    ]  # fmt: skip


def _map_commands(shell: Shell, view: SceneView) -> list[Command]:
    workbench = shell.workbench

    def switch(name: str, title: str, key: str = "", needs: Callable[[], bool] = lambda: True) -> Command:
        def is_on() -> bool:
            return bool(getattr(workbench.document.style, name))

        def toggle() -> None:
            workbench.edit(title, with_style(workbench.document, **{name: not is_on()}))

        return Command(f"view.{name}", title, "View", toggle, key or (), needs=needs, checked=is_on, section=20)

    return [
        switch("edges", "Show edges", "E"),
        switch("hide_singletons", "Hide singletons"),
        switch("stereo", "Stereo pair", needs=lambda: workbench.document.forces.dims == 3),
        Command(
            "view.spin", "Spin", "View", lambda: view.set_spinning(not view.is_spinning), "S",
            "mdi6.rotate-3d-variant", "Keep the map turning.", checked=lambda: view.is_spinning, section=20, toolbar=40,
        ),
    ]  # fmt: skip
