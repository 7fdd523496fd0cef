import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from clansqt.gui.layout.histogram import Axis
from clansqt.gui.layout.runner import LayoutRunner
from clansqt.model.edges import EdgeRule, edges_of
from clansqt.model.pairs import Kind
from tests.gui.driving import LEFT, type_into, wait_idle
from tests.support.documents import families, pair_list


def test_a_saved_map_stays_still_and_a_new_one_settles(qtbot, window):
    wait_idle(qtbot, window)
    assert not window.workbench.is_modified
    window.workbench.load(families().changed(positions=None, laid_out=False), "New")
    wait_idle(qtbot, window)
    assert window.workbench.document.laid_out
    assert window.findChild(LayoutRunner).status.startswith("Settled")


def test_dragging_the_cutoff_resettles_the_map_as_one_step(qtbot, window):
    workbench, histogram = window.workbench, window.show_panel("Layout").histogram
    first = workbench.document
    wait_idle(qtbot, window)
    QTest.mousePress(histogram, LEFT, pos=QPoint(20, 40))
    for x in range(40, 220, 30):
        QTest.mouseMove(histogram, QPoint(x, 40))
        qtbot.wait(30)
    qtbot.waitUntil(lambda: workbench.document.positions is not first.positions, timeout=120_000)
    QTest.mouseRelease(histogram, LEFT, pos=QPoint(190, 40))
    wait_idle(qtbot, window)
    assert 0 < len(workbench.document.edges) < len(first.edges)
    assert len(workbench.history.done) == 1

    cutoff = workbench.document.rule.cutoff
    QTest.keyClick(histogram, Qt.Key.Key_Right)
    assert workbench.document.rule.cutoff < cutoff
    workbench.undo()
    workbench.undo()
    wait_idle(qtbot, window)
    assert not workbench.is_modified


def test_a_refused_parameter_is_put_back_and_a_decimal_comma_is_read(qtbot, window):
    line = window.show_panel("Layout").forces.editors["repulsion"].widget
    for text in ("nan", "-1", "inf", "many"):
        type_into(line, text)
        assert line.text() == "10"
    type_into(line, "2,5")
    assert window.workbench.document.forces.repulsion == 2.5


def test_classic_rounds_run_until_paused_and_can_move_the_selection_alone(qtbot, window):
    workbench, panel = window.workbench, window.show_panel("Layout")
    before = workbench.document.positions
    workbench.select(range(12))
    QTest.keyClick(panel.method.editors["method"].widget, Qt.Key.Key_Down)
    panel.method.editors["selection_only"].widget.click()
    qtbot.wait(10)
    QTest.mouseClick(panel.start_button, LEFT)
    qtbot.waitUntil(lambda: workbench.document.rounds_done > 100, timeout=120_000)
    assert panel.start_button.text() == "Pause"
    QTest.mouseClick(panel.start_button, LEFT)
    paused = workbench.document
    wait_idle(qtbot, window)
    assert workbench.document.positions is paused.positions
    np.testing.assert_allclose(paused.positions[12:], before[12:], atol=1e-5)
    assert not np.allclose(paused.positions[:12], before[:12])


@pytest.mark.parametrize("kind", Kind)
def test_the_weak_end_of_the_histogram_lets_every_pair_pass(kind):
    for seed in range(20):
        values = np.random.default_rng(seed).random(3) ** (40 if kind is Kind.EVALUE else 1)
        pairs = pair_list(4, kind, [(0, j + 1, value) for j, value in enumerate(values)])
        assert len(edges_of(pairs, EdgeRule(Axis.of(pairs).value_at(0)))) == 3
