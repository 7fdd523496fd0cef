from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from clansqt.gui.groups.table import MARKER, NAME, SHOWN
from clansqt.model.groups import groups_by_label
from tests.gui.driving import CONTROL, LEFT, answer_dialogs, type_into, wait_idle


def click_cell(table, row, column):
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, column)).center())


def names(window):
    return [group.name for group in window.workbench.document.groups.groups]


def test_a_group_is_made_named_recoloured_hidden_and_deleted_and_all_is_undone(qtbot, window):
    workbench, panel = window.workbench, window.show_panel("Groups")
    workbench.select([1, 2, 30])
    qtbot.wait(10)
    QTest.mouseClick(panel.new_button, LEFT)
    type_into(QApplication.focusWidget(), "<b>Mine</b>")
    qtbot.waitUntil(lambda: names(window)[0] == "<b>Mine</b>")
    made = workbench.document.groups.groups[0]
    assert made.rows.tolist() == [1, 2, 30]
    assert len({group.look.colour for group in workbench.document.groups.groups}) == 4

    answer_dialogs(lambda dialog: (dialog.setCurrentColor(QColor(1, 2, 3)), dialog.accept()))
    click_cell(panel.table, 0, MARKER)
    click_cell(panel.table, 0, SHOWN)
    look = workbench.document.groups.groups[0].look
    assert (look.colour, look.hidden) == ((1, 2, 3, 255), True)

    QTest.keyClick(panel.table, Qt.Key.Key_Delete)
    assert names(window) == ["Family 0", "Family 1", "Family 2"]
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    QTest.keyClick(window, Qt.Key.Key_Z, CONTROL)
    assert workbench.document.groups.groups[0].look == look
    for _ in range(4):
        QTest.keyClick(window, Qt.Key.Key_Z, CONTROL)
    assert not workbench.is_modified
    assert workbench.selection.tolist() == [1, 2, 30]


def test_membership_order_and_cohesion(qtbot, window):
    workbench, panel = window.workbench, window.show_panel("Groups")
    click_cell(panel.table, 1, NAME)
    wait_idle(qtbot, window)
    assert "inside" in panel.cohesion.text().lower()
    workbench.select([0, 12])
    QTest.mouseClick(panel.buttons["Add the selection to the group"], LEFT)
    QTest.mouseClick(panel.buttons["Move up"], LEFT)
    assert names(window)[0] == "Family 1"
    QTest.mouseClick(panel.buttons["Select the members"], LEFT)
    assert workbench.selection.tolist() == [0, *range(12, 24)]
    workbench.select([13])
    QTest.mouseClick(panel.buttons["Take the selection out of the group"], LEFT)
    assert workbench.document.groups.groups[0].rows.tolist() == [0, 12, *range(14, 24)]


def test_sets_are_switched_and_deleted(window):
    panel = window.show_panel("Groups")
    window.action("groups.new_set").trigger()
    assert (panel.sets.currentText(), panel.table.model().rowCount()) == ("Groups", 0)
    QTest.keyClick(panel.sets, Qt.Key.Key_Up)
    assert panel.table.model().rowCount() == 3
    window.action("groups.delete_set").trigger()
    assert [each.name for each in window.workbench.document.group_sets] == ["Groups"]


def test_many_groups_are_highlighted_by_name(window):
    document = window.workbench.document
    window.workbench.edit("Group", document.regrouped(groups_by_label("Each", document.names)))
    panel = window.show_panel("Groups")
    type_into(panel.search, "FAMILY1")
    QTest.mouseClick(panel.buttons["Select the members"], LEFT)
    assert window.workbench.selection.tolist() == list(range(12, 24))
