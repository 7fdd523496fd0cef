import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit

from clansqt.model.attributes import Attribute
from tests.gui.driving import CONTROL, LEFT, answer_dialogs, banners, run, type_into, wait_idle


def test_searches_select_and_combine(qtbot, window):
    QTest.keyClick(window, Qt.Key.Key_F, CONTROL)
    panel = window.show_panel("Selection")
    type_into(panel.search, "FAMILY1")
    wait_idle(qtbot, window)
    assert window.workbench.selection.tolist() == list(range(12, 24))
    assert panel.table.model().rowCount() == 12

    panel.mode.setCurrentText("Narrow selection")
    QTest.mouseClick(panel.pattern, LEFT)
    panel.search.selectAll()
    QTest.keyClick(panel.search, Qt.Key.Key_Backspace)
    type_into(panel.search, "[05]$")
    wait_idle(qtbot, window)
    assert window.workbench.selection.tolist() == [15, 20]
    type_into(panel.search, "(")
    wait_idle(qtbot, window)
    assert "not a regular expression" in panel.outcome.text()


def test_the_table_sorts_and_selects_ranges(qtbot, window):
    weight = Attribute("Weight", np.append(np.nan, np.arange(35.0)))
    window.workbench.edit("Attach", window.workbench.document.with_attributes(weight))
    table = window.show_panel("Selection").table
    wait_idle(qtbot, window)
    table.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    wait_idle(qtbot, window)
    assert table.items.rows.tolist() == [*range(35, 0, -1), 0]
    for row, modifier in (
        (1, Qt.KeyboardModifier.NoModifier),
        (3, Qt.KeyboardModifier.ShiftModifier),
        (2, CONTROL),
    ):
        QTest.mouseClick(table.viewport(), LEFT, modifier, table.visualRect(table.items.index(row, 0)).center())
    assert window.workbench.selection.tolist() == [32, 34]


def test_a_pasted_list_reports_what_it_missed(qtbot, window):
    answer_dialogs(lambda box: (box.findChild(QPlainTextEdit).setPlainText("family0 item3\nnobody"), box.accept()))
    run(qtbot, window, "select.list")
    assert window.workbench.selection.tolist() == [3]
    assert banners(window) == ["1 name matched no item: nobody"]


def test_a_subset_has_its_own_positions_and_leaving_out_is_reversible(qtbot, window):
    workbench = window.workbench
    before = workbench.document.positions
    workbench.select([0])
    run(qtbot, window, "select.connected")
    run(qtbot, window, "subset.enter")
    assert workbench.document.rows.tolist() == list(range(12))
    assert not np.allclose(workbench.document.positions[:12], before[:12])
    run(qtbot, window, "subset.leave")
    np.testing.assert_array_equal(workbench.document.positions, before)

    workbench.select([5])
    run(qtbot, window, "subset.leave_out")
    assert (len(workbench.document.rows), len(workbench.selection)) == (35, 0)
    run(qtbot, window, "subset.bring_back")
    assert (len(workbench.document.rows), workbench.selection.tolist()) == (36, [5])


def test_the_table_scrolls_to_what_is_selected_on_the_map(qtbot, window):
    table = window.show_panel("Selection").table
    wait_idle(qtbot, window)
    window.views["map"].setFocus()
    last = table.items.index(35, 0)
    assert not table.viewport().rect().contains(table.visualRect(last).center())
    window.workbench.select([35])
    assert table.viewport().rect().contains(table.visualRect(last).center())
