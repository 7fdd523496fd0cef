import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from clansqt.model.attributes import Attribute
from clansqt.model.style import Style
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
from tests.gui.driving import LEFT, answer_dialogs, banners, file_name, type_into, wait_idle
from tests.gui.map_driver import Map
from tests.support.pictures import pixels, placed, rendered, sampler, where

MAGENTA = (255, 0, 255, 255)


@pytest.fixture
def canvas(qtbot, empty_window):
    document = placed([(0, 0), (1, 0), (1, 1), (0, 1)], [(0, 1, 0.1), (1, 2, 0.5), (2, 3, 1)])
    columns = Attribute("Age", np.array([1.0, 2, 3, 4])), Attribute.of_texts("Area", "NESW")
    return Map(qtbot, empty_window, document.with_attributes(*columns))


def choose(box, text):
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())


def paint(editor, colour):
    answer_dialogs(lambda dialog: (dialog.setCurrentColor(QColor(*colour)), dialog.accept()))
    editor.findChild(QPushButton).click()


def test_every_option_has_a_control(canvas):
    assert set(canvas.window.show_panel("Appearance").editors) == set(Style.options())


def test_edits_show_at_once_and_can_be_undone_or_reset(canvas):
    panel = canvas.window.show_panel("Appearance")
    paint(panel.editors["point_colour"], MAGENTA)
    small = len(where(canvas.picture(), MAGENTA))
    type_into(panel.editors["point_scale"], "2")
    assert len(where(canvas.picture(), MAGENTA)) > 3.5 * small > 0
    canvas.workbench.undo()
    assert panel.editors["point_scale"].text() == "1"
    choose(panel.editors["label_by"], "Area")
    assert {each.text.text for each in canvas.rest().labels} == set("NESW")
    panel.reset.click()
    assert canvas.workbench.document.style == Style()


def test_colouring_by_a_number_has_an_editable_scale_that_is_saved(canvas, tmp_path):
    panel = canvas.window.show_panel("Appearance")
    assert panel.scale.isHidden() and panel.editors["colour_by"].findText("Area") == -1
    choose(panel.editors["colour_by"], "Age")
    paint(panel.scale.editors["high_colour"].widget, MAGENTA)
    type_into(panel.scale.editors["high"].widget, "3")
    picture = canvas.picture()
    assert [tuple(picture[int(y), int(x)]) == MAGENTA for x, y in canvas.places()] == [False, False, True, True]
    save(canvas.workbench.document, tmp_path / "map.clans")
    reopened = open_document(tmp_path / "map.clans")
    assert (reopened.style.colour_by, reopened.attribute("Age").gradient.high) == ("Age", 3)


def test_own_shades_have_bounds_colours_and_widths(canvas, qtbot, tmp_path):
    shades = canvas.window.show_panel("Appearance").shades
    QTest.mouseClick(shades.own, LEFT, pos=QPoint(6, shades.own.height() // 2))
    wait_idle(qtbot, canvas.window)
    shades.count.setValue(2)
    wait_idle(qtbot, canvas.window)
    type_into(shades.lines[1]["above"].widget, "0.8")
    type_into(shades.lines[1]["width"].widget, "6")
    paint(shades.lines[1]["colour"].widget, MAGENTA)
    coloured, places = where(canvas.picture(), MAGENTA), canvas.places()
    assert np.ptp(coloured[:, 0]) == pytest.approx(np.ptp(places[2:, 0]), abs=60)
    assert coloured[:, 1].mean() == pytest.approx(places[2, 1], abs=1)
    assert 4 <= np.ptp(coloured[:, 1]) <= 6
    type_into(shades.lines[1]["width"].widget, "wide")
    wait_idle(qtbot, canvas.window)
    assert "not a number" in banners(canvas.window)[-1] and shades.lines[1]["width"].widget.text() == "6"
    save(canvas.workbench.document, tmp_path / "map.clans")
    assert open_document(tmp_path / "map.clans").style == canvas.workbench.document.style


def test_the_figure_dialog_previews_converts_refuses_and_exports(qtbot, empty_window, tmp_path):
    canvas, seen = Map(qtbot, empty_window, sampler()), {}

    def fill(dialog):
        editors = {name: editor.widget for name, editor in dialog.form.editors.items()}
        try:
            choose(dialog.choices.editors["kind"].widget, "PNG")
            choose(editors["unit"], "Pixels")
            seen["converted"] = editors["width"].text()
            type_into(editors["width"], "3")
            qtbot.waitUntil(lambda: not dialog.export.isEnabled(), timeout=20_000)
            seen["refusal"] = dialog.facts.text()
            type_into(editors["width"], "900")
            qtbot.waitUntil(dialog.export.isEnabled, timeout=20_000)
            seen["preview"], seen["open"] = pixels(dialog.preview.grab().toImage()), dialog.isVisible()
        finally:
            dialog.accept()

    answer_dialogs(fill, file_name(tmp_path / "figure"))
    canvas.run("figure.export")
    colour = sampler().groups.groups[0].look.colour
    assert (seen["converted"], seen["open"]) == ("2126", True) and "too small" in seen["refusal"]
    assert len(where(seen["preview"], colour))
    figure = pixels(tmp_path / "figure.png")
    assert figure.shape[1] == 900
    assert where(figure, colour).mean(axis=0) * canvas.view.width() / 900 == pytest.approx(canvas.places()[0], abs=1)


def test_copying_puts_the_figure_on_the_clipboard(qtbot, empty_window):
    Map(qtbot, empty_window, sampler()).run("figure.copy")
    assert len(where(pixels(QApplication.clipboard().image()), sampler().groups.groups[0].look.colour))


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler")
def test_printing_puts_the_whole_view_on_one_page(qtbot, empty_window, tmp_path, monkeypatch):
    def to_file(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return True

    monkeypatch.setattr(QPrintDialog, "exec", to_file)
    Map(qtbot, empty_window, sampler()).run("figure.print")
    page = rendered(tmp_path / "printed.pdf", 800, 600)
    middles = np.array([where(page, group.look.colour).mean(axis=0) for group in sampler().groups.groups])
    assert np.ptp(middles[:, 0]) > 500
