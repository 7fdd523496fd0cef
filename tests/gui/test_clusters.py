from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from clansqt.model.edges import EdgeRule
from clansqt.workflows.clusters import CONFIDENCE
from tests.gui.driving import LEFT, run, wait_idle


def set_names(window):
    return [each.name for each in window.workbench.document.group_sets]


def test_the_command_adds_a_set_that_undo_removes(qtbot, window):
    run(qtbot, window, "clusters.find")
    assert set_names(window) == ["Families", "Leiden clusters"]
    assert [len(group.rows) for group in window.workbench.document.groups.groups] == [12, 12, 12]
    window.workbench.undo()
    assert set_names(window) == ["Families"]


def test_the_panel_shows_one_methods_options_and_runs_a_jackknife(qtbot, window):
    run(qtbot, window, "clusters.options")
    panel = window.panels["Clusters"].content
    editors = {name: editor.widget for name, editor in panel.form.editors.items()}
    for _ in range(2):
        QTest.keyClick(editors["method"], Qt.Key.Key_Down)
    assert [name for name, widget in editors.items() if widget.isVisible()] == [
        "method", "links", "min_size", "replicates"
    ]  # fmt: skip
    editors["replicates"].selectAll()
    QTest.keyClicks(editors["replicates"], "5\r")
    QTest.mouseClick(panel.find_button, LEFT)
    wait_idle(qtbot, window)
    assert window.workbench.document.groups.name == "Linkage clusters"
    assert CONFIDENCE in window.workbench.document.attribute_names
    assert panel.outcome.text().startswith("3 clusters") and panel.find_button.isEnabled()


def test_finding_nothing_adds_no_set(qtbot, window):
    window.workbench.change("Cutoff", rule=EdgeRule(cutoff=1e-200))
    run(qtbot, window, "clusters.find")
    assert set_names(window) == ["Families"]
    assert window.panels["Clusters"].content.outcome.text().startswith("No clusters")
