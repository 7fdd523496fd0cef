import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from clansqt.gui.alignment import VerseBrowser
from clansqt.gui.alignment.word_links import MOVE_COLOUR, WordLinks
from tests.gui.driving import LEFT, answer_dialogs, run, type_into, wait_idle
from tests.support.parallel_texts import write_translations


@pytest.fixture
def translations(qtbot, empty_window, tmp_path):
    write_translations(tmp_path / "texts")
    (tmp_path / "texts" / "groups.tsv").write_text("file\tlanguage\ntext0.txt\tA\ntext1.txt\tA\ntext2.txt\tB\n")
    empty_window.open_paths([tmp_path / "texts"])
    wait_idle(qtbot, empty_window)
    return empty_window


def has_colour(widget, colour):
    image = widget.grab().toImage()
    pixels = (image.pixelColor(x, image.height() // 2 + y) for x in range(image.width()) for y in range(-20, 20))
    return any(max(abs(a - b) for a, b in zip(each.getRgb(), colour.getRgb(), strict=True)) < 40 for each in pixels)


def test_two_selected_translations_show_any_verses_links_and_counts(qtbot, translations):
    translations.show_panel("Data")
    translations.workbench.select([0, 1])
    qtbot.waitUntil(lambda: translations.findChild(VerseBrowser) is not None, timeout=300_000)
    browser = translations.findChild(VerseBrowser)
    qtbot.waitUntil(browser.isVisible)
    wait_idle(qtbot, translations)
    assert browser.figure.links[:2] == [(0, 1), (1, 0)]
    words = sum(map(len, browser.figure.rows))
    assert "moves: 1" in browser.counts.text() and f"1 − 1/{words}" in browser.counts.text()
    assert has_colour(browser.figure, MOVE_COLOUR)
    type_into(browser.verses.lineEdit(), "GEN.1.20")
    QTest.mouseClick(browser.next, LEFT)
    assert (browser.verse, browser.verses.currentText()) == (20, "GEN.1.21")


def test_one_translation_is_kept_for_each_language(qtbot, translations):
    translations.workbench.select([1])
    answer_dialogs(lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Return))
    run(qtbot, translations, "subset.one_for_each")
    assert translations.workbench.document.rows.tolist() == [1, 2]


def test_two_right_to_left_verses_start_on_the_right(qtbot):
    figure = WordLinks()
    qtbot.addWidget(figure)
    for second, leftwards in ((["في", "البدء"], True), (["in", "principio"], False)):
        figure.show_verse([["בראשית", "ברא"], second], [(0, 0)], [False])
        assert [row[0].left() > row[1].left() for row in figure.boxes()] == [leftwards] * 2
    assert not has_colour(figure, MOVE_COLOUR)
