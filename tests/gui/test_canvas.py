from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDoubleSpinBox, QMenu

from clansqt.model.camera import Camera
from clansqt.render.gl_context import open_context
from clansqt.workflows.figures import with_style
from tests.gui.driving import CONTROL, LEFT, answer_dialogs
from tests.gui.map_driver import NO_KEYS, SHIFT, Map, point
from tests.support.documents import families
from tests.support.pictures import placed, sampler, where


@pytest.fixture
def canvas(qtbot, empty_window):
    return Map(qtbot, empty_window, sampler())


@pytest.mark.parametrize("opengl", [True, False])
def test_points_are_on_screen_in_their_colours_with_and_without_opengl(qtbot, empty_window, monkeypatch, opengl):
    monkeypatch.setenv("CLANSQT_NO_OPENGL", "0" if opengl else "1")
    if opengl and not open_context():
        pytest.skip("There is no OpenGL 3.3")
    canvas = Map(qtbot, empty_window, sampler())
    qtbot.waitUntil(lambda: bool(canvas.view.feed.maker.opengl) == opengl, timeout=60_000)
    picture = canvas.picture()
    for group, place in zip(canvas.workbench.document.groups.groups, canvas.places(), strict=True):
        assert where(picture, group.look.colour).mean(axis=0) == pytest.approx(place, abs=1)


def test_dragging_rotates_a_3d_map_without_marking_it_unsaved(canvas):
    canvas.drag((20, 20), (70, 20), (120, 20))
    rotation = canvas.rest().panes[0].rotation
    assert np.degrees(np.arccos(rotation[0, 0])) == pytest.approx(40) and rotation[1, 1] == pytest.approx(1)
    assert not canvas.workbench.is_modified
    canvas.run("view.reset")
    assert canvas.view.navigator.camera == Camera()


@pytest.mark.parametrize("how", ["shift", "right", "flat"])
def test_panning_follows_the_pointer_and_fit_undoes_it(canvas, how):
    if how == "flat":
        document = canvas.workbench.document
        canvas.workbench.load(document.changed(forces=replace(document.forces, dims=2)), "Flat")
    before = canvas.places()
    button = Qt.MouseButton.RightButton if how == "right" else LEFT
    canvas.drag((20, 20), (40, 30), (70, 50), keys=SHIFT if how == "shift" else NO_KEYS, button=button)
    assert canvas.places() == pytest.approx(before + np.array([50, 30]), abs=0.01)
    canvas.run("view.fit")
    assert canvas.places() == pytest.approx(before, abs=0.01)


def test_the_wheel_zooms_at_the_pointer(canvas):
    before = canvas.places()
    at, none = QPointF(*before[3]), Qt.MouseButton.NoButton
    for _ in range(2):
        wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 120), none, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(canvas.view, wheel)
    assert canvas.places() == pytest.approx(before[3] + 1.25**2 * (before - before[3]), abs=0.05)


def test_pointing_names_an_item_and_its_group(canvas):
    plain, place = canvas.picture(), canvas.places()[6]
    QTest.mouseMove(canvas.view, point(place + 1))
    QTest.mouseMove(canvas.view, point(place))
    canvas.qtbot.waitUntil(lambda: canvas.view.hover_text == "item6\ngroup6")
    assert (canvas.picture() != plain).any(axis=2).sum() > 200
    QTest.mouseMove(canvas.view, QPoint(3, 3))
    canvas.qtbot.waitUntil(lambda: canvas.view.hover_text == "")


def test_clicks_select_add_take_away_and_clear(canvas):
    places = canvas.places()
    assert canvas.click(places[2]) == [2]
    ring = where(canvas.picture(), canvas.view.shot.theme.selection)
    assert (ring.min(axis=0) + ring.max(axis=0)) / 2 == pytest.approx(places[2], abs=2)
    assert canvas.click(places[7], SHIFT) == [2, 7]
    assert canvas.click(places[2], CONTROL) == [7]
    assert canvas.click((3, 3)) == []


def test_rectangle_and_lasso_select_what_is_inside(canvas):
    places = canvas.places()
    canvas.run("tool.rectangle")
    corners = places[[0, 1, 5, 6]]
    assert canvas.drag(corners.min(axis=0) - 5, places[0], corners.max(axis=0) + 5) == [0, 1, 5, 6]
    canvas.run("tool.lasso")
    triangle = np.array([(-20, -15), (20, -15), (0, 25)])
    assert canvas.drag(*places[9] + triangle, keys=SHIFT) == [0, 1, 5, 6, 9]
    assert canvas.drag(*places[6] + triangle, keys=CONTROL) == [0, 1, 5, 9]
    QTest.mousePress(canvas.view, LEFT, pos=point(places[3] + triangle[0]))
    for corner in triangle[1:]:
        QTest.mouseMove(canvas.view, point(places[3] + corner))
    QTest.keyClick(canvas.view, Qt.Key.Key_Escape)
    QTest.mouseRelease(canvas.view, LEFT)
    assert canvas.workbench.selection.tolist() == [0, 1, 5, 9]


def test_a_picked_point_can_bring_its_group(qtbot, empty_window):
    canvas = Map(qtbot, empty_window, with_style(families(), labels="none"))
    QTest.mouseDClick(canvas.view, LEFT, pos=point(canvas.places()[13]))
    assert canvas.workbench.selection.tolist() == list(range(12, 24))
    canvas.run("tool.whole_groups")
    assert canvas.click(canvas.places()[0]) == list(range(12))


def test_moving_points_follows_the_pointer_in_one_step_of_undo(canvas):
    canvas.drag((20, 20), (60, 50))
    before, start = canvas.places(), canvas.workbench.document.positions
    canvas.workbench.select([1, 2])
    canvas.run("tool.move")
    canvas.drag(*np.rint(before[1]) + np.array([(0, 0), (10, 10), (30, -20)]))
    before[[1, 2]] += (30, -20)
    assert canvas.places() == pytest.approx(before, abs=0.05)
    canvas.workbench.undo()
    assert canvas.workbench.document.positions is start


def test_a_groups_label_selects_it_and_can_be_dragged(qtbot, empty_window):
    canvas = Map(qtbot, empty_window, with_style(families(), labels="groups"))

    def label():
        return next(
            np.array([each.text.x, each.text.y]) for each in canvas.rest().labels if each.text.text == "Family 1"
        )

    before = label()
    assert canvas.click(before) == list(range(12, 24))
    canvas.drag(*np.rint(before) + np.array([(0, 0), (20, 0), (90, -40)]))
    assert label() == pytest.approx(before + np.array([90, -40]), abs=0.1)
    canvas.workbench.undo()
    assert label() == pytest.approx(before)


def test_zoom_to_the_selection_and_typed_zoom_and_rotation(canvas):
    canvas.workbench.select([0, 6])
    canvas.run("view.zoom_to_selection")
    assert canvas.places()[[0, 6]].mean(axis=0) == pytest.approx(canvas.view.shot.panes[0].area.middle, abs=0.1)
    assert canvas.view.navigator.zoom > 2

    whole = canvas.view.shot.whole

    def fill(dialog):
        for box, value in zip(dialog.findChildren(QDoubleSpinBox), (300, 0, 1, 0, -1, 0, 0, 0, 0, 1), strict=True):
            box.setValue(value)
        dialog.accept()

    answer_dialogs(fill)
    canvas.run("view.camera")
    assert canvas.rest().panes[0].rotation[0] == pytest.approx([0, 1, 0])
    assert canvas.view.shot.panes[0].scale == pytest.approx(3 * whole.scale)


def test_keys_rotate_and_step_through_the_items(canvas):
    QTest.keyClick(canvas.view, Qt.Key.Key_Right)
    assert np.degrees(np.arccos(canvas.rest().panes[0].rotation[0, 0])) == pytest.approx(5)
    for key in Qt.Key.Key_PageDown, Qt.Key.Key_PageDown:
        QTest.keyClick(canvas.view, key)
    assert canvas.workbench.selection.tolist() == [1]


def test_spinning_turns_the_map_until_it_is_stopped(canvas):
    canvas.window.action("view.spin").trigger()
    canvas.qtbot.waitUntil(lambda: canvas.view.shot.panes[0].rotation[0, 0] < 0.999, timeout=60_000)
    canvas.window.action("view.spin").trigger()
    assert canvas.places() == pytest.approx(canvas.places())


def test_a_right_click_selects_the_point_and_offers_its_groups_but_a_right_drag_only_pans(canvas):
    right = Qt.MouseButton.RightButton
    canvas.drag((20, 20), (60, 20), button=right)
    assert QApplication.activePopupWidget() is None
    assert canvas.drag(canvas.places()[3], button=right) == [3]
    menu = QApplication.activePopupWidget()
    groups = next(each for each in menu.findChildren(QMenu) if each.title() == "Add to group")
    groups.actions()[1].trigger()
    menu.close()
    assert canvas.workbench.document.groups.groups[1].rows.tolist() == [1, 3]


@pytest.mark.parametrize("command", ["subset.enter", "layout.restart"])
def test_a_zoomed_map_does_not_lose_its_points_when_they_are_laid_out_anew(qtbot, empty_window, command):
    canvas = Map(qtbot, empty_window, families())
    canvas.workbench.select(range(12))
    canvas.run("view.zoom_to_selection")
    canvas.run(command)
    pane = canvas.rest().panes[0]
    assert pane.area.holds(*pane.pixels(canvas.workbench.document.shown_positions)).all()


def test_fitting_all_but_outliers_fills_the_view_with_the_rest(qtbot, empty_window):
    canvas = Map(qtbot, empty_window, placed([*((row % 8, row // 8) for row in range(64)), (300, 0)]))
    canvas.run("view.fit_most")
    area, places = canvas.rest().panes[0].area, canvas.places()
    assert area.holds(*places.T).tolist() == [True] * 64 + [False]
    assert np.ptp(places[:64, 1]) > 0.8 * min(area.width, area.height)
