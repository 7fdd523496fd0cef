from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from clansqt.gui.proteins import HITS_PANEL
from clansqt.model.groups import groups_by_label
from clansqt.model.pairs import Kind
from clansqt.workflows.layout import settle
from clansqt.workflows.opening import open_document
from tests.gui.driving import LEFT, answer_dialogs, banners, file_name, run, wait_idle
from tests.support.documents import families
from tests.support.proteins import fasta_file, random_protein

FRONT, BACK = (random_protein(np.random.default_rng(seed), 60) for seed in (1, 2))
RECORDS = {"both": FRONT + BACK, "=front": FRONT, "front too": FRONT[3:], "back": BACK}


@pytest.fixture
def window(empty_window, tmp_path):
    document = settle(open_document(fasta_file(tmp_path / "domains.fa", RECORDS, RECORDS.values())))
    empty_window.workbench.load(document.with_group_set(groups_by_label("Domain", ["", "N", "N", "C"])), "Domains")
    return empty_window


def test_dragging_over_a_domain_selects_its_hits(qtbot, window):
    window.workbench.select([0])
    run(qtbot, window, "sequences.hits")
    panel = window.show_panel(HITS_PANEL)
    qtbot.waitUntil(panel.plot.isVisible, timeout=60_000)
    area, pixels = panel.plot.area, panel.plot.grab().toImage()

    def at(share):
        return QPoint(round(area.left() + share * area.width()), round(area.bottom() - 8))

    shown = [pixels.pixelColor(at(share) * pixels.devicePixelRatio()).getRgb() for share in (0.25, 0.75)]
    assert shown == [group.look.colour for group in window.workbench.document.groups.groups]
    for start, stop, rows in (0.1, 0.4, [1, 2]), (0.9, 0.6, [3]):
        QTest.mousePress(panel.plot, LEFT, pos=at(start))
        QTest.mouseMove(panel.plot, at(stop))
        QTest.mouseRelease(panel.plot, LEFT, pos=at(stop))
        assert window.workbench.selection.tolist() == rows
    assert panel.heading.text() == "both"
    window.workbench.load(families(), "No sequences")
    wait_idle(qtbot, window)
    assert not panel.plot.isVisible()


def test_added_sequences_leave_the_map_where_it_is_and_can_be_undone(qtbot, window, tmp_path):
    workbench, before = window.workbench, window.workbench.document
    answer_dialogs(file_name(fasta_file(tmp_path / "new.fasta", ["new"], [BACK[2:]])))
    run(qtbot, window, "sequences.add")
    after = workbench.document
    assert (after.names[4:], workbench.selection.tolist()) == (("new",), [4])
    assert np.array_equal(after.positions[:4], before.positions)
    assert after.group_sets == before.group_sets
    assert after.pairs.value(3, 4) < 1e-20
    workbench.undo()
    assert (workbench.document.names, workbench.document.pairs) == (before.names, before.pairs)
    assert workbench.document.positions is before.positions


@pytest.mark.parametrize(("answer", "kind"), [(QDialog.reject, Kind.DISTANCE), (QDialog.accept, Kind.EVALUE)])
def test_foreign_values_are_replaced_only_with_consent(qtbot, window, tmp_path, answer, kind):
    document = window.workbench.document
    window.workbench.load(document.changed(pairs=replace(document.pairs, kind=Kind.DISTANCE)), "Distances")
    asked = []
    path = fasta_file(tmp_path / "new.fasta", ["new"], [BACK[2:]])
    answer_dialogs(file_name(path), lambda dialog: asked.append(answer(dialog)))
    run(qtbot, window, "sequences.add")
    qtbot.waitUntil(lambda: bool(asked), timeout=60_000)
    wait_idle(qtbot, window)
    assert window.workbench.document.pairs.kind is kind


def test_a_file_that_is_no_fasta_changes_nothing(qtbot, window, tmp_path):
    (tmp_path / "notes.fasta").write_text("some notes\n")
    answer_dialogs(file_name(tmp_path / "notes.fasta"))
    run(qtbot, window, "sequences.add")
    assert "not FASTA" in banners(window)[0]
    assert not window.workbench.is_modified


def test_the_selection_is_copied_as_fasta(qtbot, window):
    window.workbench.select([1, 3])
    answer_dialogs(lambda dialog: QTest.mouseClick(dialog.findChildren(QPushButton)[0], LEFT))
    run(qtbot, window, "sequences.text")
    assert QApplication.clipboard().text() == f">=front\n{FRONT}\n>back\n{BACK}\n"


@pytest.mark.parametrize(
    ("command", "name", "text"),
    [
        ("items", "out.csv", "\n'=front,"),
        ("graphml", "out.graphml", '<data key="label">=front</data>'),
        ("fasta", "out.fasta", ">both\n"),
        ("fasta_selection", "out.fasta", ">back\n"),
    ],
)
def test_exports_write_their_file(qtbot, window, tmp_path, command, name, text):
    window.workbench.select([3])
    answer_dialogs(file_name(tmp_path / name))
    run(qtbot, window, f"export.{command}")
    written = (tmp_path / name).read_text("utf-8")
    assert text in written
    assert ("both" in written) == (command != "fasta_selection")


def test_each_group_is_exported(qtbot, window, tmp_path):
    (tmp_path / "groups").mkdir()
    answer_dialogs(file_name(tmp_path / "groups"))
    run(qtbot, window, "export.fasta_groups")
    assert (tmp_path / "groups" / "2_C.fasta").read_text() == f">back\n{BACK}\n"
