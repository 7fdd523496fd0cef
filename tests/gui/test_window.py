"""The window as a whole."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QTabBar,
    QToolBar,
    QToolButton,
    QWidget,
)

from clansqt.core.examples import examples
from clansqt.core.folders import own_folder
from clansqt.gui import faults
from clansqt.gui.frame.messages import Banner
from clansqt.gui.frame.workbench import differing
from clansqt.gui.groups.table import MARKER
from clansqt.gui.help.manual import Manual
from clansqt.gui.main_window import MainWindow
from clansqt.gui.toolkit.controls import Section
from clansqt.model.groups import GroupSet
from clansqt.model.views import VIEW_TITLES
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
from tests.gui.driving import CONTROL, LEFT, answer_dialogs, file_name, run, type_into, wait_idle
from tests.gui.monkey import Monkey
from tests.support.documents import described, families
from tests.support.pictures import pixels

MAGENTA = (230, 20, 200)


def pixels_of(image, colour):
    return np.argwhere((np.abs(pixels(image)[..., :3] - colour) < 12).all(axis=2))[:, ::-1]


def at_rest(qtbot, window):
    wait_idle(qtbot, window)
    qtbot.waitUntil(lambda: window.views["map"].feed.is_at_rest, timeout=60_000)
    return window.views["map"]


def shortcut(qtbot, window, key, modifiers=CONTROL):
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    QTest.keyClick(window.views["map"] if window.workbench.is_open else window, key, modifiers)


def test_the_whole_job(qtbot, empty_window, tmp_path):
    window, workbench = empty_window, empty_window.workbench
    raw = families(3, 60).changed(positions=None, laid_out=False, group_sets=(GroupSet(),))
    save(raw.changed(forces=type(raw.forces)(dims=2)), tmp_path / "raw.clans")
    answer_dialogs(file_name(tmp_path / "raw.clans"))
    QTest.mouseClick(window.welcome.open_button, LEFT)
    view = at_rest(qtbot, window)
    assert not len(pixels_of(view.grab().toImage(), MAGENTA))

    family = np.column_stack(view.shot.panes[0].pixels(workbench.document.positions[:60]))
    middle, radius = family.mean(axis=0), np.ptp(family, axis=0).max()
    ring = [QPoint(*map(int, middle + radius * np.array([np.cos(a), np.sin(a)]))) for a in np.linspace(0, 6.2, 20)]
    shortcut(qtbot, window, Qt.Key.Key_L, Qt.KeyboardModifier.NoModifier)
    QTest.mousePress(view, LEFT, pos=ring[0])
    for point in ring:
        QTest.mouseMove(view, point)
    QTest.mouseRelease(view, LEFT, pos=ring[-1])
    assert workbench.selection.tolist() == list(range(60))

    qtbot.wait(10)
    shortcut(qtbot, window, Qt.Key.Key_G)
    type_into(QApplication.focusWidget(), "Kinases")
    qtbot.wait(10)
    table = window.show_panel("Groups").table
    answer_dialogs(lambda dialog: (dialog.setCurrentColor(QColor(*MAGENTA)), dialog.accept()))
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(0, MARKER)).center())
    answer_dialogs(file_name(tmp_path / "done.clans"))
    shortcut(qtbot, window, Qt.Key.Key_S, CONTROL | Qt.KeyboardModifier.ShiftModifier)
    before = at_rest(qtbot, window).grab().toImage()
    coloured = pixels_of(before, MAGENTA)
    assert len(coloured) > 200
    assert np.linalg.norm(np.median(coloured, axis=0) - middle) < radius

    answer_dialogs(file_name(tmp_path / "done.clans"))
    shortcut(qtbot, window, Qt.Key.Key_O)
    after = pixels_of(at_rest(qtbot, window).grab().toImage(), MAGENTA)
    assert (workbench.history.done, workbench.document.groups.groups[0].name) == ([], "Kinases")
    assert len(after) == pytest.approx(len(coloured), rel=0.1)

    answer_dialogs(lambda dialog: dialog.accept(), file_name(tmp_path / "figure.png"))
    run(qtbot, window, "figure.export")
    assert len(pixels_of(QImage(str(tmp_path / "figure.png")), MAGENTA)) > 200


def test_the_welcome_page_opens_each_example_without_offering_to_overwrite_it(qtbot, empty_window):
    cards = [each for each in empty_window.welcome.findChildren(QToolButton) if not each.icon().isNull()]
    assert [card.text() for card in cards] == [each.title for each in examples()]
    for card in cards:
        card.click()
        wait_idle(qtbot, empty_window)
        assert empty_window.workbench.document.groups.groups
        assert empty_window.workbench.path is None


@pytest.mark.parametrize("seed", [1, 2])
def test_random_edits_can_all_be_undone_and_redone(qtbot, empty_window, seed):
    workbench, first = empty_window.workbench, described(families())
    workbench.load(first, "Families")
    Monkey(empty_window, seed).play(150)
    last, steps = workbench.document, len(workbench.history.done)
    assert steps > 10
    for _ in range(steps):
        workbench.undo()
    assert differing(first, workbench.document) <= {"cameras"}
    assert not len(workbench.selection)
    for _ in range(steps):
        workbench.redo()
    assert differing(last, workbench.document) <= {"cameras"}


def in_another_process(request, *arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | environment, cwd=request.config.rootpath, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


@pytest.mark.skipif(sys.platform == "win32", reason="reads the memory in use through POSIX")
def test_random_actions_break_nothing_under_the_workqueue_layer(request):
    in_another_process(request, "-m", "tests.gui.monkey", 3, 400, NUMBA_THREADING_LAYER="workqueue")


CLOSE_WHILE_BUSY = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from clansqt.gui.application import run_window
from clansqt.gui.layout.runner import LayoutRunner, RunSettings
from clansqt.gui.main_window import MainWindow
from tests.support.documents import described, families

def installing(window, install=MainWindow.install_features):
    install(window)
    runner = window.findChild(LayoutRunner)
    runner.settings = RunSettings(method="classic")

    def save_and_close():
        if runner.is_running and window.workbench.document.rounds_done:
            runner.changed.disconnect(save_and_close)
            window.workbench.path = Path(sys.argv[1])
            window.documents.save()
            window.close_now()

    runner.changed.connect(save_and_close)

MainWindow.install_features = installing
sys.exit(run_window([], document=families(10, 200).changed(laid_out=False)))
"""


def test_closing_mid_layout_and_mid_save_exits_cleanly(request, tmp_path):
    in_another_process(request, "-c", CLOSE_WHILE_BUSY, tmp_path / "saved.clans")
    assert open_document(tmp_path / "saved.clans").pairs.count == 199_000


def test_every_control_has_a_name_and_takes_the_keyboard(qtbot, empty_window):
    window = empty_window
    window.workbench.load(described(families()), "Families")
    for name in VIEW_TITLES:
        run(qtbot, window, f"views.{name}")
    for title in window.panels:
        window.show_panel(title)
    for section in window.findChildren(Section):
        section.expand()
    kinds = QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit
    parts = (*kinds, QTabBar, QToolBar)
    controls = [
        each
        for each in window.findChildren(QWidget)
        if isinstance(each, kinds)
        and each.window() is window
        and not (
            isinstance(each, QHeaderView) or isinstance(each.parent(), parts) or each.objectName().startswith("qt_")
        )
    ]
    assert len(controls) > 80
    for control in controls:
        name = control.accessibleName() or (isinstance(control, QAbstractButton) and control.text())
        assert name, f"{control} in {control.parent()}"
        assert control.focusPolicy() & Qt.FocusPolicy.TabFocus, name
    menus = [action for action in window.findChild(QToolBar).actions() if not action.isSeparator()]
    assert all(len(action.associatedObjects()) > 3 for action in menus)


def test_no_two_commands_share_a_shortcut(window):
    keys = [key.toString() for action in window.actions() for key in action.shortcuts()]
    assert sorted(keys) == sorted(set(keys))


def test_the_theme_and_the_panels_are_remembered(qtbot, window):
    run(qtbot, window, "theme.dark")
    assert at_rest(qtbot, window).grab().toImage().pixelColor(3, 3).lightness() < 60
    window.show_panel("Selection")
    window.panels["Appearance"].close()
    window.close_now()
    again = MainWindow()
    again.install_features()
    again.show()
    again.workbench.load(families(), "Families")
    qtbot.waitUntil(lambda: again.panels["Selection"].is_in_front)
    assert again.palette().window().color().lightness() < 60
    assert again.panels["Appearance"].isHidden()
    again.close_now()


def test_an_unexpected_error_is_shown_and_logged_and_the_work_is_kept(qtbot, window, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    faults.report_in(window)
    run(qtbot, window, "groups.delete_set")
    window.workbench.run("Dividing", lambda _: 1 / 0, print)
    wait_idle(qtbot, window)
    assert "ZeroDivisionError" in window.findChild(faults.FaultDialog).details.toPlainText()
    assert "ZeroDivisionError" in (own_folder("log") / "errors.log").read_text()
    assert not open_document(next(own_folder("data").rglob("*.clans"))).groups.groups


def test_the_manual_opens_offline_and_its_links_work(qtbot, empty_window):
    run(qtbot, empty_window, "help.manual")
    pages = empty_window.findChild(Manual).pages
    pages.setFocus()
    QTest.keyClick(pages, Qt.Key.Key_Tab)
    QTest.keyClick(pages, Qt.Key.Key_Return)
    assert pages.source().fileName() != "index.md"
    assert len(pages.toPlainText()) > 500


def test_the_tour_opens_an_example_and_names_real_keys(qtbot, empty_window):
    run(qtbot, empty_window, "help.tour")
    told = []
    while shown := [each for each in empty_window.findChildren(Banner) if not each.isHidden()]:
        told.append(shown[0].label.text())
        QTest.mouseClick(shown[0].findChild(QPushButton), LEFT)
    assert empty_window.workbench.title == examples()[0].path.name
    assert len(told) == 5
    assert "Press L and draw" in told[2]


def test_hidden_panels_come_back_as_they_were(qtbot, window):
    def in_front():
        qtbot.wait(30)
        return {title for title, panel in window.panels.items() if panel.is_in_front}

    window.show_panel("Selection")
    assert in_front() == {"Layout", "Selection"}
    run(qtbot, window, "view.no_panels")
    assert not in_front() and window.views["map"].width() == window.width()
    run(qtbot, window, "view.no_panels")
    assert in_front() == {"Layout", "Selection"}


def test_a_link_in_the_manual_reaches_its_heading(qtbot, empty_window):
    run(qtbot, empty_window, "help.manual")
    pages = empty_window.findChild(Manual).pages
    pages.anchorClicked.emit(QUrl("views.md#split-network"))
    assert pages.cursorForPosition(QPoint(30, 8)).block().text() == "Split network"
