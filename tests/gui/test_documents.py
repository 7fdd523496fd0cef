import errno
import os
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

from clansqt.core.folders import own_folder
from clansqt.core.progress import report
from clansqt.gui.autosave import Autosave
from clansqt.gui.frame.messages import Banner
from clansqt.gui.frame.status import JobStatus
from clansqt.gui.main_window import MainWindow
from clansqt.gui.toolkit.preferences import recent_files
from clansqt.model.groups import GroupSet
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
from tests.gui.driving import LEFT, answer_dialogs, banners, file_name, press, run, wait_idle
from tests.support.documents import families

Button = QMessageBox.StandardButton


@pytest.fixture
def path(tmp_path):
    save(families(), path := tmp_path / "my mäp.clans")
    return path


@pytest.fixture
def edited(qtbot, empty_window, path):
    """The window, with the file open and its set of groups deleted."""
    empty_window.open_paths([path])
    wait_idle(qtbot, empty_window)
    run(qtbot, empty_window, "groups.delete_set")
    return empty_window


def group_count(path):
    return len(open_document(path).groups.groups)


def test_a_dropped_file_opens_and_becomes_recent(qtbot, empty_window, path):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(path))])
    how = Qt.DropAction.CopyAction, dropped, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(empty_window, QDragEnterEvent(QPointF(9, 9), *how))
    QApplication.sendEvent(empty_window, QDropEvent(QPointF(9, 9), *how))
    wait_idle(qtbot, empty_window)
    assert empty_window.workbench.document.size == 36
    assert recent_files() == [path]


def test_closing_asks_first_and_waits_for_the_save(qtbot, edited, path):
    answer_dialogs(press(Button.Cancel))
    edited.close()
    assert edited.isVisible()
    assert group_count(path) == 3
    answer_dialogs(press(Button.Save))
    edited.close()
    qtbot.waitUntil(edited.isHidden, timeout=60_000)
    assert group_count(path) == 0


def test_a_failed_save_keeps_the_window_and_the_work(qtbot, edited, path):
    edited.workbench.path = path.parent / "gone" / path.name
    answer_dialogs(press(Button.Save))
    edited.close()
    wait_idle(qtbot, edited)
    assert edited.isVisible()
    assert edited.workbench.is_modified
    assert "cannot be written" in banners(edited)[0]


def test_a_file_changed_elsewhere_is_not_overwritten(qtbot, edited, path):
    save(families(count=5), path)
    answer_dialogs(press(Button.Yes), file_name(path.with_name("mine v1.2")))
    run(qtbot, edited, "file.save")
    assert (group_count(path), group_count(path.with_name("mine v1.2.clans"))) == (5, 0)
    assert not edited.workbench.is_modified


@pytest.mark.parametrize("content", [None, b"", b"\0\xff\x01" * 99, b"sequences=2\n<seq>\n>a\n"])
def test_a_bad_file_leaves_the_open_map_alone(qtbot, window, tmp_path, content):
    document, bad = window.workbench.document, tmp_path / "bad & worse.clans"
    if content is not None:
        bad.write_bytes(content)
    window.open_paths([bad])
    wait_idle(qtbot, window)
    assert window.workbench.document.pairs is document.pairs
    assert bad.name in banners(window)[0]


def test_a_slow_job_shows_progress_and_can_be_cancelled(qtbot, window):
    results = []

    def endless(_):
        while True:
            report("Thinking", 1, 4)
            threading.Event().wait(0.005)

    window.workbench.run("Thinking", endless, results.append)
    status = window.findChild(JobStatus)
    qtbot.waitUntil(lambda: status.isVisible() and "25%" in status.label.text())
    QTest.mouseClick(status.cancel_button, LEFT)
    wait_idle(qtbot, window)
    assert results == []


def test_a_result_is_dropped_if_its_inputs_changed(qtbot, window):
    results, workbench = [], window.workbench
    workbench.run("Counting", lambda document: document.size, results.append)
    workbench.edit("Subset", workbench.document.inside(workbench.document.rows[:5]))
    workbench.run("Counting", lambda document: len(document.rows), results.append)
    wait_idle(qtbot, window)
    assert results == [5]


CRASH = """
import os
from PySide6.QtWidgets import QApplication
from clansqt.gui.autosave import Autosave
from clansqt.gui.main_window import MainWindow
from tests.support.documents import families

application = QApplication([])
window = MainWindow()
window.install_features()
window.workbench.load(families(count=4), "Precious", saved=False)
window.findChild(Autosave).write()
while window.workbench.jobs.running:
    application.processEvents()
os._exit(9)
"""


@pytest.fixture
def crashed(request):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    assert subprocess.call([sys.executable, "-c", CRASH], env=environment, cwd=request.config.rootpath) == 9


def test_the_next_start_after_a_crash_offers_the_work(qtbot, crashed, empty_window):
    assert "Precious" in banners(empty_window)[0]
    choices = {each.text(): each for each in empty_window.findChild(Banner).findChildren(QPushButton)}
    QTest.mouseClick(choices["Recover"], LEFT)
    wait_idle(qtbot, empty_window)
    assert empty_window.workbench.document.size == 48
    assert empty_window.workbench.is_modified


def test_autosave_never_touches_the_file_and_goes_once_the_work_is_saved(qtbot, edited, path):
    edited.findChild(Autosave).write()
    wait_idle(qtbot, edited)
    (copy,) = own_folder("data").rglob("*.clans")
    assert (group_count(path), group_count(copy)) == (3, 0)
    run(qtbot, edited, "file.save")
    assert not copy.exists()


def test_two_windows_on_one_file_lose_neither_edit(qtbot, edited, path):
    other = MainWindow()
    other.open_paths([path])
    wait_idle(qtbot, other)
    other.workbench.edit("Fewer", other.workbench.document.regrouped(families(count=2).groups))
    run(qtbot, other, "file.save")
    other.close_now()
    answer_dialogs(press(Button.Yes), file_name(path.with_name("ünser Ordner 地図.clans")))
    run(qtbot, edited, "file.save")
    assert (group_count(path), group_count(path.with_name("ünser Ordner 地図.clans"))) == (2, 0)


def test_a_full_disk_keeps_the_old_file_and_the_work(qtbot, edited, path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    run(qtbot, edited, "file.save")
    assert "the disk is full" in banners(edited)[0]
    assert edited.workbench.is_modified
    assert (list(path.parent.iterdir()), group_count(path)) == ([path], 3)


def test_opening_another_file_cancels_the_old_maps_jobs(qtbot, window, tmp_path):
    save(families(count=5), other := tmp_path / "other.clans")

    def endless(document):
        while True:
            report("Thinking")
            threading.Event().wait(0.005)

    window.workbench.run_edit("Thinking", endless)
    window.open_paths([other])
    wait_idle(qtbot, window, timeout=30_000)
    assert (window.workbench.document.size, window.workbench.is_modified) == (60, False)


def test_edits_made_while_another_file_loads_are_asked_about(qtbot, window, path):
    window.open_paths([path])
    window.workbench.edit("Clear", window.workbench.document.regrouped(GroupSet()))
    answer_dialogs(press(Button.Cancel))
    wait_idle(qtbot, window)
    assert (window.workbench.title, window.workbench.document.groups.groups) == ("Families", ())
