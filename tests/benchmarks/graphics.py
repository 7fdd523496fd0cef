"""Frames, stalls and figures. The window's cases need a display."""

import os
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np

from clansqt.formats.clans.writing import write_clans
from clansqt.model.camera import Camera
from clansqt.model.groups import groups_by_label
from clansqt.model.style import EdgeBin
from clansqt.scene.map import map_scene
from clansqt.scene.picking import hit_at, rows_inside
from clansqt.scene.shot import Viewpoint, compose
from clansqt.workflows.figures import export_figure, with_style
from clansqt.workflows.layout import settle
from tests.benchmarks.harness import CLANSQT, Skipped, best_time, run_process
from tests.benchmarks.networks import network

STALL_MILLISECONDS = 100


def grouped(document):
    labels = [f"Family {each:.0f}" if each < 200 else "" for each in document.attribute("Family").values]
    return document.with_group_set(groups_by_label("Families", labels))


def settled(bench, shape, nodes, edges):
    document, kept = grouped(network(shape, nodes, edges)), bench.scratch / f"settled-{shape}-{nodes}-{edges}.npy"
    if not kept.exists():
        np.save(kept, settle(document).positions)
    return document.moved(np.load(kept))


class Watched:
    """The real window, with a timer that notices when the GUI thread does not answer."""

    def __init__(self, window):
        self.window, self.workbench, self.view = window, window.workbench, window.views["map"]

    def during(self, act, done):
        """Call `act(seconds)` every 8 ms until `done(seconds)`. Returns the longest stall in ms and frames a second."""
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        loop, ticks, frames = QEventLoop(), [time.perf_counter()], []

        def tick():
            ticks.append(time.perf_counter())
            loop.quit() if done(ticks[-1] - ticks[0]) else act(ticks[-1] - ticks[0])

        def count():
            frames.append(None)

        timer = QTimer(interval=8, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
        self.view.feed.shown.connect(count)
        timer.start()
        loop.exec()
        timer.stop()
        self.view.feed.shown.disconnect(count)
        return 1000 * np.diff(ticks).max(), len(frames) / (ticks[-1] - ticks[0])

    def until_rest(self, start=lambda: None, most=120):
        waiting = [start]

        def done(seconds):
            resting = self.view.feed.is_at_rest and not self.workbench.jobs.running
            return seconds > most or (seconds > 0.2 and resting)

        return self.during(lambda _: waiting and waiting.pop()(), done)

    def drag(self, widget, path, seconds):
        """`path` gives shares of the widget's width and height for a share of the time."""
        from PySide6.QtCore import QPoint, Qt
        from PySide6.QtTest import QTest

        def at(share):
            x, y = path(min(share, 1))
            return QPoint(round(x * widget.width()), round(y * widget.height()))

        QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=at(0))
        stall, rate = self.during(lambda now: QTest.mouseMove(widget, at(now / seconds)), lambda now: now > seconds)
        after, _ = self.until_rest(lambda: QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=at(1)), most=3)
        return max(stall, after), rate


@contextmanager
def window(bench):
    from PySide6.QtGui import QGuiApplication
    from PySide6.QtWidgets import QApplication

    from clansqt.gui import garbage
    from clansqt.gui.application import has_display, prepare_process
    from clansqt.gui.main_window import MainWindow

    if not has_display() or type(QApplication.instance()) is QGuiApplication:
        raise Skipped("needs a display, and a process that has not drawn without one")
    os.environ["CLANSQT_HOME"] = str(bench.scratch / "home")
    prepare_process()
    application = QApplication.instance() or QApplication([])
    made = MainWindow()
    garbage.collect_on_this_thread(made)
    made.install_features()
    made.resize(1440, 900)
    made.show()
    application.processEvents()
    try:
        yield Watched(made)
    finally:
        made.close_now()


def circle(share):
    return 0.5 + 0.3 * np.cos(2 * np.pi * share), 0.5 + 0.3 * np.sin(2 * np.pi * share)


def from_corner(share):
    """A drag that began on a label would move that."""
    return 0.01 + 0.9 * share, 0.01 + 0.3 * share


def bench_cereblon(bench):
    path = bench.need("data") / "clans" / "Cereblon_829_seq_legacy.clans"
    run_process(*CLANSQT, "export", path, "-o", bench.scratch / "compiled.png")
    with window(bench) as app:
        app.during(lambda _: None, lambda seconds: seconds > 1)  # The welcome page's first paint is start-up.
        stall, rate = app.until_rest(lambda: app.window.open_paths([path]))
        bench.report("longest stall while Cereblon loads and settles", stall, "ms", at_most=STALL_MILLISECONDS)
        app.workbench.path = bench.scratch / "saved.clans"
        app.workbench.path.unlink(missing_ok=True)
        stall, _ = app.until_rest(app.window.action("file.save").trigger)
        assert app.workbench.path.exists()
        bench.report("longest stall while it is saved", stall, "ms", at_most=STALL_MILLISECONDS)
        _, rate = app.drag(app.view, from_corner, 3)
        bench.report("rotation", rate, "fps")


def rotate(bench, app, document, what, **target):
    app.workbench.load(document, what)
    app.until_rest()
    stall, rate = app.drag(app.view, from_corner, 3)
    started = time.perf_counter()
    resting, _ = app.until_rest(lambda: app.view.navigator.turn((0, 1, 0), 10))
    painter = "OpenGL" if app.view.feed.maker.opengl else "QPainter"
    note = f"{painter}; full detail after {time.perf_counter() - started:.1f} s; stall {max(stall, resting):.0f} ms"
    bench.report(f"rotation of 100,000 nodes: {what}", rate, "fps", note=note, **target)


def bench_rotation(bench):
    """With 1 million edges. Those of a blob are long, and cost the most."""
    families = settled(bench, "families", 100_000, 1_000_000)
    with window(bench) as app:
        rotate(bench, app, families, "families", at_least=15)
        rotate(bench, app, settled(bench, "blob", 100_000, 1_000_000), "one blob", at_least=15)
        rotate(bench, app, with_style(families, edge_colouring="frustration"), "frustration colours")
        rotate(bench, app, with_style(families, labels="all"), "all points labelled")
    with patch.dict(os.environ, CLANSQT_NO_OPENGL="1"), window(bench) as app:
        rotate(bench, app, families, "without OpenGL")


def bench_edges(bench):
    """The same million edges as a haze, and as the plain lines that Mesa and QPainter draw."""
    from clansqt.render.detail import FULL, Detail
    from clansqt.render.fonts import text_width
    from clansqt.render.gl_context import open_context
    from clansqt.render.gl_painter import GlPainter
    from clansqt.render.painter import haze_image, rasterise

    document = settled(bench, "families", 100_000, 1_000_000)
    with window(bench):
        shot = compose(map_scene(document), Viewpoint(Camera(), 1000, 800), text_width)
        lines = map_scene(with_style(document, edge_bins=(EdgeBin(-1, (90, 90, 90, 40)),))).layers[:1]
        ours = best_time(lambda: haze_image(shot.layers[0], shot.panes[0], shot, 1, FULL))
        context = open_context()
        for name, painter in {"QPainter": rasterise, **({"OpenGL": GlPainter(context)} if context else {})}.items():
            theirs = best_time(partial(painter, lines, shot.panes[0], shot, 1, Detail(smooth_lines=False)))
            bench.report(f"1 million edges, against {name}'s hairlines", theirs / ours, "×", note=f"{ours:.3f} s")


def bench_stalls(bench):
    document = settled(bench, "families", 100_000, 1_000_000)
    with window(bench) as app:

        def report(what, measured):
            stall, rate = measured
            bench.report(f"100,000 nodes: {what}", stall, "ms", at_most=STALL_MILLISECONDS, note=f"{rate:.0f} fps")

        app.workbench.load(document, "Families")
        app.until_rest()
        app.window.action("tool.lasso").trigger()
        report("longest stall in a lasso", app.drag(app.view, circle, 2))
        assert len(app.workbench.selection) > 1000
        app.workbench.select([])
        histogram = app.window.show_panel("Layout").histogram
        report("longest stall as the cutoff moves", app.drag(histogram, lambda share: (0.1 + 0.5 * share, 0.5), 4))
        assert app.workbench.document.rule.cutoff != document.rule.cutoff
        report("longest stall as it settles", app.until_rest(app.window.action("layout.restart").trigger, most=15))


def bench_million(bench):
    """The positions are a ball for each family, since settling is another area's benchmark."""
    path = bench.scratch / "placed-1000000.clans"
    if not path.exists():
        write_clans(placed(1_000_000, 10_000_000).changed(attributes=()), path)
    for kind in "png", "pdf":
        process = run_process(*CLANSQT, "export", path, "-o", bench.scratch / f"million.{kind}")
        what = f"export of 1 million nodes, 10 million edges, .{kind}"
        bench.report(what, process.megabytes, "MB", at_most=4000, note=f"{process.seconds:.1f} s")


def placed(nodes, edges):
    document, random = grouped(network("families", nodes, edges)), np.random.default_rng(1)
    family = document.attribute("Family").values.astype(int)
    radii = 0.3 * np.cbrt(np.bincount(family) / nodes)
    return document.moved(
        random.normal(size=(len(radii), 3))[family] + radii[family, None] * random.normal(size=(nodes, 3))
    )


def bench_sweep(bench):
    from clansqt.render.figure import ensure_application
    from clansqt.render.fonts import text_width

    ensure_application()
    viewpoint = Viewpoint(Camera(), 1000, 800)
    ring = np.array([circle(share) for share in np.linspace(0, 1, 300)]) * 800

    def features(document):
        def fresh(**style):
            return with_style(
                document.changed(rule=replace(document.rule, cutoff=np.random.uniform(1e-4, 2e-4))), **style
            )

        def exporter(kind, **style):
            return lambda: export_figure(with_style(document, **style), bench.scratch / f"sweep.{kind}")

        scene, labelled = map_scene(document), map_scene(with_style(document, labels="both"))
        shot = compose(scene, viewpoint, text_width)
        return {
            "scene after a new cutoff": lambda: map_scene(fresh()),
            "scene with frustration colours": lambda: map_scene(fresh(edge_colouring="frustration")),
            "fit and group labels": lambda: compose(scene, viewpoint, text_width),
            "labels for all points": lambda: compose(labelled, viewpoint, text_width),
            "hover": lambda: hit_at(shot, 3, 400),
            "lasso": lambda: rows_inside(shot, ring),
            **{f"figure as .{kind}": exporter(kind) for kind in ("png", "jpg", "tiff", "svg", "pdf")},
            "figure coloured by a number": exporter("png", colour_by="Family", size_by="Family"),
            "figure with frustration colours": exporter("png", edge_colouring="frustration"),
        }

    small, large = (features(placed(nodes, 10 * nodes)) for nodes in (10_000, 100_000))
    for name in small:
        usual, tenfold = best_time(small[name], 2), best_time(large[name], 1)
        bench.report(f"{name}, 10,000 nodes", usual, "s", note=f"100,000: {tenfold:.3g} s, {tenfold / usual:.1f}×")
