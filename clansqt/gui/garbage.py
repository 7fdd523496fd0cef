"""Python's cycle collector, kept on the GUI thread and kept short.

Left alone it runs on whichever thread allocates, and a widget freed on a worker crashes Qt.
"""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

_TICKS_BETWEEN_FULL_PASSES = 40


def collect_on_this_thread(owner: QObject) -> None:
    ticks = modules = 0

    def collect() -> None:
        nonlocal ticks, modules
        ticks += 1
        if modules != len(sys.modules):
            # What imports made lives for good, and walking numba's alone takes a tenth of a second.
            modules = len(sys.modules)
            gc.freeze()
        gc.collect(1 if ticks % _TICKS_BETWEEN_FULL_PASSES else 2)

    gc.disable()
    timer = QTimer(owner, interval=250)
    timer.timeout.connect(collect)
    timer.start()
