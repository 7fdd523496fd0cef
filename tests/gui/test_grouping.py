import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox

from clansqt.gui.grouping.forms import ColumnForm, PatternForm, TaxonomyForm
from clansqt.workflows.saving import save
from tests.gui.driving import LEFT, answer_dialogs, banners, file_name, run, wait_idle
from tests.support.documents import families
from tests.support.proteins import taxdump

NAMES = ("p1 [Homo sapiens]", "p2 [Homo sapiens]", "p3 [Bacillus subtilis]", "<b>p4</b>")


@pytest.fixture
def window(empty_window):
    empty_window.workbench.load(families(2, 2).changed(names=NAMES, sequences=("M", "MK", "MK", "MK")), "Four")
    return empty_window


def members(window):
    return {group.name: group.rows.tolist() for group in window.workbench.document.groups.groups}


def filling_in(kind, fill=lambda form: None):
    def answer(dialog):
        try:
            fill(dialog.findChild(kind))
        finally:
            QTest.mouseClick(dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok), LEFT)

    return answer


def retype(line, text):
    line.selectAll()
    QTest.keyClicks(line, text)


def test_a_pattern_is_previewed_as_it_is_typed_and_can_be_undone(qtbot, window):
    previews = []

    def fill(form):
        for pattern in (form.pattern.text(), "(", r"\[(\w+)"):
            retype(form.pattern, pattern)
            wait_idle(qtbot, window)
            previews.append((form.preview.table.topLevelItemCount(), form.preview.summary.text()))

    answer_dialogs(filling_in(PatternForm, fill))
    run(qtbot, window, "groups.from_pattern")
    assert [count for count, _ in previews] == [2, 0, 2]
    assert "not a regular expression" in previews[1][1]
    assert previews[2][1] == "3 of 4 items, in 2 groups."
    assert members(window) == {"Homo": [0, 1], "Bacillus": [2]}
    assert "does not match" in banners(window)[0]
    window.workbench.undo()
    assert list(members(window)) == ["Family 0", "Family 1"]


def test_escape_makes_no_set(qtbot, window):
    answer_dialogs(lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Escape))
    run(qtbot, window, "groups.from_pattern")
    assert not window.workbench.is_modified


def test_the_length_of_the_sequences_is_a_column(qtbot, window):
    answer_dialogs(filling_in(ColumnForm))
    run(qtbot, window, "groups.from_column")
    assert members(window) == {"2": [1, 2, 3], "1": [0]}


def test_a_table_is_attached_and_one_of_its_columns_chosen(qtbot, window, tmp_path):
    (tmp_path / "table.csv").write_text("id;fold;site\np1;barrel;in\np3;barrel;out\nstranger;barrel;in\n")
    choose = filling_in(ColumnForm, lambda form: QTest.keyClick(form.column, Qt.Key.Key_End))
    answer_dialogs(file_name(tmp_path / "table.csv"), choose)
    run(qtbot, window, "groups.from_table")
    qtbot.waitUntil(lambda: members(window) == {"in": [0], "out": [2]}, timeout=60_000)
    assert window.workbench.document.attribute("fold").texts() == ["barrel", "", "barrel", ""]
    assert banners(window)


def test_clusters_and_other_maps_are_read(qtbot, window, tmp_path):
    (tmp_path / "clusters.tsv").write_text("p1\tp1\np1\tp3\n")
    answer_dialogs(file_name(tmp_path / "clusters.tsv"))
    run(qtbot, window, "groups.from_clusters")
    assert members(window) == {"p1": [0, 2]}
    save(families(1, 2).changed(names=NAMES[1:3]), tmp_path / "other.clans")
    answer_dialogs(file_name(tmp_path / "other.clans"))
    run(qtbot, window, "groups.from_map")
    assert members(window) == {"Family 0": [1, 2]}
    assert len(window.workbench.document.group_sets) == 3


def test_the_taxdump_is_asked_for_once(qtbot, window, tmp_path):
    answer_dialogs(filling_in(TaxonomyForm, lambda form: retype(form.place, str(taxdump(tmp_path)))))
    run(qtbot, window, "groups.from_taxonomy")
    assert members(window) == {"Chordata": [0, 1], "Bacillota": [2]}
    answer_dialogs(filling_in(TaxonomyForm, lambda form: QTest.keyClick(form.rank, Qt.Key.Key_Home)))
    run(qtbot, window, "groups.from_taxonomy")
    assert members(window) == {"Eukaryota": [0, 1], "Bacteria": [2]}
