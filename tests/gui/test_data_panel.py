from threading import Event

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QPushButton

from clansqt.core.progress import report
from clansqt.model.pairs import Kind
from clansqt.workflows import opening
from clansqt.workflows.saving import save
from tests.gui.driving import LEFT, answer_dialogs, banners, file_name, wait_idle
from tests.support.typed_files import COGNATES, TRIANGLE, WORDS, opened, written


class User:
    def __init__(self, qtbot, window, folder):
        self._qtbot, self.window, self._folder = qtbot, window, folder
        self.workbench = window.workbench

    @property
    def panel(self):
        return self.window.panels["Data"].content

    @property
    def document(self):
        return self.workbench.document

    def wait(self):
        wait_idle(self._qtbot, self.window)

    def open(self, content, name="data.csv"):
        self.window.open_requested.emit([written(self._folder, name, content)])
        self.wait()

    def buttons(self):
        return {each.text(): each for each in self.panel.findChildren(QPushButton) if each.isVisible()}

    def text(self):
        return "\n".join(each.text() for each in self.panel.findChildren(QLabel) if each.isVisible())

    def press(self, start):
        QTest.mouseClick(next(each for text, each in self.buttons().items() if text.startswith(start)), LEFT)
        self.wait()

    def choose(self, picker, start):
        assert picker.isVisible()
        wanted = picker.findText(start, Qt.MatchFlag.MatchStartsWith)
        assert wanted >= 0
        picker.showPopup()
        picker.view().setCurrentIndex(picker.model().index(wanted, 0))
        QTest.keyClick(picker.view(), Qt.Key.Key_Return)
        self.wait()

    def give_role(self, row, label):
        view, menu = self.panel.table.columns, self.panel.table.role_menu
        QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.cells.index(row, 2)).center())
        action = next(each for each in menu.actions() if each.text() == label)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.wait()


@pytest.fixture
def user(qtbot, empty_window, tmp_path):
    return User(qtbot, empty_window, tmp_path)


def test_unclear_values_are_asked_about_and_can_be_changed_later(user):
    user.open(TRIANGLE)
    assert not user.workbench.is_open
    assert user.panel.table.columns.cells.rows[2] == ("c", "2", "3", "")
    user.press("Similarities")
    assert user.document.pairs.kind is Kind.SIMILARITY
    user.choose(user.panel.measure.values, "Distances")
    assert "does not show these settings yet" in user.text()
    user.press("Recompute")
    assert user.document.pairs.kind is Kind.DISTANCE


def test_cancelling_a_question_leaves_the_open_map(user, window):
    before = user.document
    user.open(TRIANGLE)
    user.press("Cancel")
    assert user.document is before
    assert user.panel.title.text() == "Families"


def test_measure_and_filter_recompute_undoably(user):
    user.open(COGNATES)
    assert "6 languages, 5 meanings" in user.text()
    user.choose(user.panel.measure.filter_column, "Family")
    user.choose(user.panel.measure.filter_value, "Romance (3)")
    user.press("Recompute")
    assert user.document.names == ("French", "Italian", "Spanish")
    user.workbench.undo()
    assert (user.document.size, user.panel.measure.filter_value.isVisible()) == (6, False)


def test_revert_goes_back_to_the_maps_settings(user):
    user.open(WORDS)
    shown = user.panel.measure.measure.currentText()
    user.choose(user.panel.measure.measure, "Word similarity")
    user.press("Revert")
    assert user.panel.measure.measure.currentText() == shown
    assert "Revert" not in user.buttons()


def test_f5_reads_the_corrected_file(user, tmp_path):
    user.open(COGNATES)
    written(tmp_path, "data.csv", COGNATES + "Frisian,Germanic,1,1,1,2,1\n")
    QTest.keyClick(user.window, Qt.Key.Key_F5)
    user.wait()
    assert user.document.names[-1] == "Frisian"
    assert "New items:\nFrisian" in user.text()


def test_roles_are_given_from_a_menu(user):
    user.open(WORDS.replace("Language,Meaning,Form,Cognate", "Kieli,Merkitys,Sana,Luokka"))
    assert "Which column is which" in user.text()
    user.give_role(0, "Language")
    user.give_role(3, "Cognate set")
    assert (user.document.names, user.document.recipe.measure) == (("English", "German", "French"), "cognates")


def test_sheet_and_orientation(user):
    grid = [line.split(",") for line in COGNATES.splitlines()]
    user.open({"Old": [[None, "a", "b"], ["a", 0, 2], ["b", 2, 0]], "New": grid}, "book.xlsx")
    assert user.document.names == ("a", "b")
    user.choose(user.panel.table.sheet, "New")
    assert user.panel.table.orientation.currentText() == "One in each row"
    user.press("Recompute")
    assert user.document.size == 6


def test_a_faulty_table_is_read_again_once_corrected(user, tmp_path):
    user.open(COGNATES.replace("Dutch,Germanic,1,", "Dutch,Germanic,"))
    assert "line 4" in banners(user.window)[0]
    written(tmp_path, "data.csv", COGNATES)
    user.press("Read again")
    assert (user.document.size, banners(user.window)) == (6, [])


def test_a_failed_recompute_leaves_the_map(user, tmp_path):
    user.open(COGNATES)
    before = user.document
    written(tmp_path, "data.csv", COGNATES + "Frisian,Germanic\n")
    user.press("Recompute")
    assert "line 8" in banners(user.window)[0]
    assert user.document is before


def test_a_slow_measure_is_cancelled_narrowed_and_started_again(user, qtbot, tmp_path, monkeypatch):
    def endless(*_):
        while True:
            report("Comparing", 1, 4)
            Event().wait(0.01)

    with monkeypatch.context() as patch:
        patch.setattr(opening.Plan, "compare", endless)
        user.window.open_requested.emit([written(tmp_path, "data.csv", COGNATES)])
        qtbot.waitUntil(lambda: "Comparing: 25%" in user.text(), timeout=100_000)
        user.press("Cancel")
    assert not user.workbench.is_open
    user.choose(user.panel.measure.filter_column, "Family")
    user.press("Make the map")
    assert user.document.names == ("English", "German", "Dutch")


def test_two_selected_items_show_their_evidence_as_plain_text(user):
    user.open(WORDS.replace("German", "<b>German</b>"))
    user.workbench.select([0, 1])
    user.wait()
    assert "English and <b>German</b>\nDistance: 0.333333" in user.text()
    assert user.panel.pair.names.textFormat() == Qt.TextFormat.PlainText
    assert ("hand", "hand", "hant") in [row[:3] for row in user.panel.pair.table.cells.rows]
    user.workbench.select([0])
    assert not user.panel.pair.isVisible()


def test_a_session_whose_source_has_moved(user, tmp_path):
    save(opened(tmp_path, WORDS), tmp_path / "map.clans")
    moved = (tmp_path / "data.csv").rename(tmp_path / "moved.csv")
    user.window.open_requested.emit([tmp_path / "map.clans"])
    user.wait()
    user.window.show_panel("Data")
    user.workbench.select([0, 1])
    user.wait()
    assert "needs the source data" in user.text()
    answer_dialogs(file_name(moved))
    user.press("Find the source")
    assert user.panel.pair.table.isVisible()
    assert "Recompute" in user.buttons()


def test_a_long_note_unfolds(user):
    rows = "".join(f"L{row},x,{row}\nl{row},x,1\n" for row in range(5))
    user.open("a,b,distance\n" + rows)
    link = next(each for each in user.panel.findChildren(QLabel) if "Show all 10" in each.text())
    QTest.mouseClick(link, LEFT, pos=QPoint(10, link.height() // 2))
    assert user.panel.findChild(QPlainTextEdit).toPlainText().split()[-1] == "l4"


def test_a_folder_with_several_data_sets(user, tmp_path):
    written(tmp_path, "words.csv", WORDS)
    written(tmp_path, "cognates.csv", COGNATES)
    user.window.open_requested.emit([tmp_path])
    user.wait()
    user.press("words.csv")
    assert (user.document.size, user.workbench.title) == (3, "words.csv")
