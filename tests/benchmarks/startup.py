"""How soon the window, an example and a settled map appear. Needs a display."""

import os
import subprocess
import sys
import time

from clansqt.core.examples import examples
from tests.benchmarks.harness import CLANSQT, run_process

EMPTY_WINDOW = """
import os, time
from PySide6.QtWidgets import QApplication, QMainWindow

class Window(QMainWindow):
    def paintEvent(self, event):
        print("painted", time.monotonic(), flush=True)
        os._exit(0)

application = QApplication([])
window = Window()
window.resize(1440, 900)
window.show()
application.exec()
"""

# Runs the real entry point, and prints when each stage is reached, up to the one named first.
WATCHED = """
import os, sys, time
from clansqt.gui.main_window import MainWindow
from clansqt.cli.main import run_program

last, install, paint = sys.argv.pop(1), MainWindow.install_features, MainWindow.paintEvent

def reach(stage):
    print(stage, time.monotonic(), flush=True)
    if stage == last:
        os._exit(0)

def painting(window, event):
    paint(window, event)
    reach("painted")

def installing(window):
    from PySide6.QtCore import QTimer
    from clansqt.gui.layout.runner import LayoutRunner
    from pathlib import Path

    install(window)
    MainWindow.install_features = install
    reach("ready")

    def look():
        view = window.views.get("map")
        if view and view.shot and view.shot.layers:
            view.repaint()
            print("kernels", len(list(Path(os.environ["NUMBA_CACHE_DIR"]).rglob("*.nbc"))))
            reach("shown")
            timer.stop()

    timer = QTimer(window, interval=10, timeout=look)
    timer.start()
    runner = window.findChild(LayoutRunner)
    runner.changed.connect(lambda: runner.status.startswith("Settled") and reach("settled"))

MainWindow.install_features, MainWindow.paintEvent = installing, painting
run_program()
"""


def stages(bench, script, *arguments, cache="kernels"):
    """Seconds from the start of the process to the first time that it reached each stage."""
    folders = {"CLANSQT_HOME": str(bench.scratch / "home"), "NUMBA_CACHE_DIR": str(bench.scratch / cache)}
    start = time.monotonic()
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments],
        env=os.environ | folders,
        stdout=subprocess.PIPE,
        check=True,
    )
    lines = [line.split() for line in done.stdout.decode().splitlines()]
    return {stage: float(value) - (0 if stage == "kernels" else start) for stage, value in reversed(lines)}


def bench_window(bench):
    plain, runs = zip(*((stages(bench, EMPTY_WINDOW), stages(bench, WATCHED, "ready")) for _ in range(11)), strict=True)
    empty = min(run["painted"] for run in plain)
    painted, ready = (min(run[stage] for run in runs) for stage in ("painted", "ready"))
    note = f"{painted:.3f} s against {empty:.3f} s"
    bench.report("first paint, against an empty PySide6 window", painted / empty, "×", at_most=1.5, note=note)
    bench.report("menus and welcome page ready", ready, "s")


def bench_help(bench):
    bare = min(run_process(sys.executable, "-c", "pass").seconds for _ in range(15))
    ours = min(run_process(*CLANSQT, "--help").seconds for _ in range(15))
    note = f"{ours * 1000:.0f} ms against {bare * 1000:.0f} ms"
    bench.report("clansqt --help, against a bare interpreter", ours / bare, "×", at_most=5, note=note)


def bench_first_launch(bench):
    example = stages(bench, WATCHED, "shown", examples()[0].path, cache=f"empty-{time.time_ns()}")
    bench.report("first launch: an example is on screen after", example["shown"], "s")
    bench.report("first launch: kernels compiled by then", example["kernels"], at_most=0)
    cereblon, cache = bench.need("data") / "clans/Cereblon_829_seq_legacy.clans", f"empty-{time.time_ns()}"
    for launch in ("first", "later"):
        reached = stages(bench, WATCHED, "settled", cereblon, cache=cache)
        note = f"on screen after {reached['shown']:.2f} s"
        bench.report(f"{launch} launch: Cereblon is settled after", reached["settled"], "s", note=note)
