"""Every edit of the workbench, through the real window. Needs a display."""

import time
from functools import partial

from tests.benchmarks.graphics import STALL_MILLISECONDS, placed, window

COMMANDS = (
    *("select.all", "select.invert", "select.singletons", "select.neighbours", "select.connected", "select.copy"),
    *("groups.new", "groups.sort_name", "groups.random", "groups.copy_set", "groups.delete_set", "clusters.find"),
    *("subset.enter", "subset.leave_out", "subset.remove", "layout.suggest", "layout.flat"),
)


def actions(app):
    from PySide6.QtCore import Qt

    from clansqt.gui.layout.runner import LayoutRunner, RunSettings

    # Settling has benchmarks of its own.
    app.window.findChild(LayoutRunner).settings = RunSettings(live=False)
    panel = app.window.show_panel("Selection")

    def search(text, as_pattern):
        panel.pattern.setChecked(as_pattern)
        panel.search.setText(text)
        panel.search.returnPressed.emit()

    return {
        "search": partial(search, "node12", False),
        "search by regular expression": partial(search, r"[13]7\d$", True),
        "sort the table by name": partial(panel.table.sortByColumn, 0, Qt.SortOrder.DescendingOrder),
        "sort the table by a number": partial(panel.table.sortByColumn, 2, Qt.SortOrder.AscendingOrder),
        **{name: app.window.action(name).trigger for name in COMMANDS},
    }


def timed(app, act):
    """Seconds until its jobs have ended, and the longest stall in ms until the picture is complete."""
    moments = []

    def note():
        moments.append(time.perf_counter())

    app.workbench.jobs.changed.connect(note)
    stall, _ = app.until_rest(lambda: (note(), act(), note()))
    app.workbench.jobs.changed.disconnect(note)
    return moments[-1] - moments[0], stall


def measure(app, nodes):
    """Each action is followed by its undo, so that all start from the same document."""
    workbench, figures = app.workbench, {}
    workbench.load(placed(nodes, 10 * nodes), "Families")
    for name, act in actions(app).items():
        workbench.select(range(0, nodes, 3))
        app.until_rest()
        steps = len(workbench.history.done)
        figures[name] = timed(app, act)
        if len(workbench.history.done) > steps:
            figures["slowest undo"] = max(timed(app, workbench.undo), figures.get("slowest undo", (0, 0)))
    return figures


def bench_sweep(bench):
    with window(bench) as app:
        _, usual, tenfold = (measure(app, nodes) for nodes in (1000, 10_000, 100_000))
    for name, (seconds, stall) in tenfold.items():
        note = f"done in {seconds:.3f} s; at 10,000 nodes in {usual[name][0]:.3f} s"
        bench.report(f"{name}, 100,000 nodes: longest stall", stall, "ms", at_most=STALL_MILLISECONDS, note=note)
