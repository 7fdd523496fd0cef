"""The views beside the map, through real events and pixels."""

from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from clansqt.analysis import networks
from clansqt.analysis.trees import tree_of
from clansqt.core.progress import report
from clansqt.model.views import VIEW_TITLES
from clansqt.scene.layers import Image, Lines, Markers
from clansqt.workflows.opening import open_document
from tests.gui.driving import CONTROL, LEFT, answer_dialogs, banners, file_name, run, type_into, wait_idle
from tests.support.metrics import cognate_list, described, matrix_document
from tests.support.pictures import pixels

WITH_ITEMS = [name for name in VIEW_TITLES if name != "separation"]


@pytest.fixture
def window(empty_window):
    empty_window.workbench.load(laid_out(described()), "Described")
    return empty_window


def laid_out(document):
    angles = np.arange(document.size) * 2 * np.pi / document.size
    return document.moved(np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]))


def at_rest(qtbot, window, name):
    view = window.views[name] if name == "map" else window.views[name].view
    wait_idle(qtbot, window)
    qtbot.waitUntil(lambda: view.feed.is_at_rest and not window.workbench.jobs.running, timeout=120_000)
    return view


def opened(qtbot, window, name):
    QTest.keyClick(window, str(list(VIEW_TITLES).index(name) + 1), CONTROL)
    return at_rest(qtbot, window, name)


def layers(view, kind):
    return [layer for layer in view.shot.scene.layers if isinstance(layer, kind)]


def pixel(view, position):
    x, y = view.shot.panes[0].pixels(np.array([position], dtype=float))
    return QPoint(int(x[0]), int(y[0]))


def marker(view, row):
    markers = layers(view, Markers)[0]
    return pixel(view, markers.positions[markers.rows.tolist().index(row)])


def pixels_of(view, colour, around, reach):
    x, y = around.x(), around.y()
    near = pixels(view.grab().toImage())[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1, :3]
    return np.count_nonzero(np.abs(near - colour[:3]).max(axis=2) < 40)


def words(view):
    return " ".join(text.text for text in view.shot.over.texts)


def turn_wheel(view, point, notches):
    place, no_keys = QPointF(point), Qt.KeyboardModifier.NoModifier
    turned = QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton, no_keys, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(view, QWheelEvent(place, view.mapToGlobal(place), *turned))


@pytest.mark.parametrize("name", WITH_ITEMS)
def test_a_view_names_selects_and_colours_items_together_with_the_map(qtbot, window, name):
    view, workbench = opened(qtbot, window, name), window.workbench
    assert pixels_of(view, workbench.document.groups.groups[1].look.colour, marker(view, 7), 2) > 8
    QTest.mouseMove(view, marker(view, 7))
    qtbot.waitUntil(lambda: view.hover_text.startswith("item7"))

    QTest.mouseClick(view, LEFT, pos=marker(view, 7))
    assert workbench.selection.tolist() == [7]
    the_map = at_rest(qtbot, window, "map")
    mark = the_map.shot.theme.selection
    assert pixels_of(the_map, mark, marker(the_map, 7), 12) > 10

    assert pixels_of(view, mark, marker(view, 2), 7) == 0
    QTest.mouseClick(the_map, LEFT, pos=marker(the_map, 2))
    assert pixels_of(at_rest(qtbot, window, name), mark, marker(view, 2), 7) > 10


@pytest.mark.parametrize("name", WITH_ITEMS)
def test_a_view_zooms_and_follows_the_subset(qtbot, window, name):
    view = opened(qtbot, window, name)
    scale = view.shot.panes[0].scale[1]
    turn_wheel(view, view.rect().center(), 3)
    assert at_rest(qtbot, window, name).shot.panes[0].scale[1] / scale > 1.5

    window.workbench.select([1, 2, 5, 8, 9])
    run(qtbot, window, "subset.enter")
    at_rest(qtbot, window, name)
    assert sorted(layers(view, Markers)[0].rows) == [1, 2, 5, 8, 9]
    assert all(view.rect().contains(marker(view, row)) for row in (1, 2, 5, 8, 9))
    run(qtbot, window, "subset.leave")
    assert len(layers(at_rest(qtbot, window, name), Markers)[0].rows) == 12


@pytest.mark.parametrize("name", ["tree", "network"])
def test_a_click_on_a_branch_or_a_split_selects_one_side(qtbot, window, name):
    view = opened(qtbot, window, name)
    run(qtbot, window, "views.enlarge")
    at_rest(qtbot, window, name)
    inner = [
        (np.hypot(*(stop - start)), tuple((start + stop) / 2), sorted(lines.picks(line)))
        for lines in layers(view, Lines)
        for line, (start, stop) in enumerate(lines.positions[lines.ends])
        if lines.picks and len(lines.picks(line)) > 1 and start[0] != stop[0]
    ]
    _, middle, side = max(inner)
    QTest.mouseMove(view, pixel(view, middle))
    qtbot.waitUntil(lambda: ("Branch length" if name == "tree" else "Split weight") in view.hover_text)
    QTest.mouseClick(view, LEFT, pos=pixel(view, middle))
    assert window.workbench.selection.tolist() == side


def test_a_cell_selects_its_pair_and_the_names_stay_in_sight_when_zoomed(qtbot, window):
    view = opened(qtbot, window, "matrix")
    order = tree_of(window.workbench.document).leaves
    cell = pixel(view, (9.5, 8.5))
    assert pixels_of(view, layers(view, Image)[0].pixels[8, 9], cell, 2) == 25
    QTest.mouseClick(view, LEFT, pos=cell)
    assert set(window.workbench.selection) == {order[8], order[9]}
    turn_wheel(view, cell, 7)
    shown = [label.text.text for label in at_rest(qtbot, window, "matrix").shot.labels]
    assert f"item{order[9]}" in shown and f"item{order[0]}" not in shown


def test_the_tree_is_rooted_by_name_or_on_a_selection_and_exported(qtbot, window, tmp_path):
    view, outgroup = opened(qtbot, window, "tree"), window.views["tree"].forms["outgroup"].editors["outgroup"].widget
    type_into(outgroup, "nobody")
    assert "“nobody” is not among the items" in words(at_rest(qtbot, window, "tree"))
    type_into(outgroup, "item10")
    assert at_rest(qtbot, window, "tree").shot.labels[0].text.text == "item10"

    tree = tree_of(window.workbench.document)
    clade = tree.clade(np.flatnonzero(tree.stops - tree.starts == 2)[-1])
    window.workbench.select(clade)
    run(qtbot, window, "views.root")
    at_rest(qtbot, window, "tree")
    assert {row for row in range(12) if marker(view, row).y() <= pixel(view, (0, 1)).y()} == set(clade)

    answer_dialogs(file_name(tmp_path / "tree.nwk"))
    run(qtbot, window, "views.newick")
    assert (tmp_path / "tree.nwk").read_text().startswith(tuple(f"((item{row}:" for row in clade))
    answer_dialogs(file_name(tmp_path / "network.nex"))
    run(qtbot, window, "views.splits")
    assert "BEGIN SPLITS;" in (tmp_path / "network.nex").read_text()


def test_open_views_their_options_and_zoom_come_back_with_the_session(qtbot, window, tmp_path):
    opened(qtbot, window, "time")
    view = opened(qtbot, window, "tree")
    QTest.keyClick(window.views["tree"].forms["shape"].editors["shape"].widget, Qt.Key.Key_Down)
    turn_wheel(at_rest(qtbot, window, "tree"), view.rect().center(), 2)
    before = at_rest(qtbot, window, "tree").shot.panes[0].matrix
    answer_dialogs(file_name(tmp_path / "map.clans"))
    run(qtbot, window, "file.save")

    window.workbench.load(laid_out(described(6)), "Another")
    assert list(window.views) == ["map"]
    window.open_paths([tmp_path / "map.clans"])
    wait_idle(qtbot, window)
    assert list(window.views) == ["map", "time", "tree"]
    assert window.workbench.document.views.tree.shape == "radial"
    assert at_rest(qtbot, window, "tree").shot.panes[0].matrix == pytest.approx(before)


def test_closing_the_last_view_brings_the_map_back(qtbot, window):
    narrow = opened(qtbot, window, "scaling").width()
    run(qtbot, window, "views.enlarge")
    assert at_rest(qtbot, window, "scaling").width() > narrow and not window.views["map"].isVisible()
    run(qtbot, window, "views.scaling")
    assert list(window.views) == ["map"] and window.views["map"].isVisible()


def test_the_separation_test_follows_the_groups(qtbot, window):
    view = opened(qtbot, window, "separation")
    assert "12 items, 2 groups, 10,000 shuffles" in words(view)
    (observed,) = layers(view, Lines)
    assert pixels_of(view, observed.colour, pixel(view, observed.positions.mean(axis=0)), 3) > 6
    window.workbench.edit("Regroup", window.workbench.document.regrouped(described(groups="a" * 12).groups))
    assert "there is only one" in words(at_rest(qtbot, window, "separation"))


def test_items_that_cannot_be_placed_are_counted_and_named_on_request(qtbot, window):
    document = matrix_document([1, 2, 3], latitude=[10, np.nan, 20], longitude=[5, 5, 5])
    window.workbench.load(laid_out(document), "Three")
    assert "1 item is left out: no coordinates" in words(opened(qtbot, window, "geography"))
    QTest.mouseClick(window.views["geography"].about, LEFT)
    qtbot.waitUntil(lambda: any("no coordinates" in each for each in banners(window)), timeout=60_000)


def test_a_cancelled_view_offers_to_compute_again(qtbot, window, monkeypatch):
    started = Event()

    def endless(_):
        started.set()
        while not Event().wait(0.01):
            report("Weighing")

    with monkeypatch.context() as patch:
        patch.setattr(networks, "neighbor_net", endless)
        window.action("views.network").trigger()
        qtbot.waitUntil(started.is_set, timeout=60_000)
        next(job for job in window.workbench.jobs.running if job.label).cancel()
        assert "not computed" in words(at_rest(qtbot, window, "network"))
    QTest.mouseClick(window.views["network"].again, LEFT)
    assert "NeighborNet of" in words(at_rest(qtbot, window, "network"))


def test_bootstrap_support_is_written_at_the_forks(qtbot, window, tmp_path):
    run(qtbot, window, "views.bootstrap")
    assert "meanings or features" in banners(window)[0]
    window.workbench.load(laid_out(open_document(cognate_list(tmp_path))), "Cognates")
    answer_dialogs(lambda dialog: QTest.mouseClick(dialog.findChild(QDialogButtonBox).buttons()[0], LEFT))
    run(qtbot, window, "views.bootstrap")
    assert "100" in [label.text.text for label in at_rest(qtbot, window, "tree").shot.labels]


def test_a_view_behind_another_comes_to_the_front_and_is_there_after_reopening(qtbot, window, tmp_path):
    for name in ("tree", "scaling", "tree"):
        opened(qtbot, window, name)
    assert (window.workbench.document.views.open, window.front_view) == (("tree", "scaling"), "tree")
    answer_dialogs(file_name(tmp_path / "views.clans"))
    run(qtbot, window, "file.save_as")
    assert not window.workbench.is_modified
    window.workbench.load(open_document(tmp_path / "views.clans"), "Again")
    assert (set(window.views), window.front_view) == ({"map", "tree", "scaling"}, "tree")


def test_a_tree_laid_out_for_the_page_has_the_names_that_the_screen_has_no_room_for(qtbot, empty_window, tmp_path):
    window, told = empty_window, []
    window.workbench.load(laid_out(described(160)), "Many")
    run(qtbot, window, "views.tree")
    at_rest(qtbot, window, "tree")

    def fill(dialog):
        try:
            qtbot.waitUntil(lambda: bool(dialog.facts.text()), timeout=20_000)
            told.append(dialog.facts.text())
            for option in ("kind", "layout"):
                QTest.keyClick(dialog.choices.editors[option].widget, Qt.Key.Key_Down)
        finally:
            dialog.accept()

    answer_dialogs(fill, file_name(tmp_path / "tree"))
    run(qtbot, window, "figure.export")
    assert "160 names have no room" in told[0]
    assert (tmp_path / "tree.svg").read_text().count(">item") == 160
