import shutil
import subprocess
import unicodedata
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QFontDatabase, QImage

from clansqt.core.errors import UserError
from clansqt.model.camera import Camera
from clansqt.model.figure import Figure
from clansqt.model.groups import groups_by_label
from clansqt.render.figure import page_image
from clansqt.render.fonts import text_width
from clansqt.render.frames import FrameMaker
from clansqt.render.gl_context import open_context
from clansqt.render.page import Page, lay_out
from clansqt.scene.map import map_scene
from clansqt.scene.projection import turn, with_rotation
from clansqt.scene.shot import Viewpoint, compose
from clansqt.workflows.figures import export_figure, write_scene
from tests.support.pictures import SCRIPTS, pixels, placed, rendered, sampler, tangle, where

pytestmark = pytest.mark.usefixtures("qapp")
PDF = pytest.param(".pdf", marks=pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler"))
SVG = "{http://www.w3.org/2000/svg}"


def on_screen(scene, viewpoint):
    maker = FrameMaker()
    maker.context = open_context()
    return maker.finer(maker.quick(scene, viewpoint, 1, None, 1), keep_places=False).image


def text_of(path):
    if path.suffix == ".pdf":
        return subprocess.check_output(["pdftotext", "-enc", "UTF-8", path, "-"]).decode()
    return "\n".join("".join(each.itertext()) for each in ElementTree.parse(path).iter(f"{SVG}text"))


@pytest.mark.parametrize("kind", [PDF, ".svg", ".png", ".tiff"])
@pytest.mark.parametrize("zoomed", [False, True])
def test_a_figure_matches_the_screen(tmp_path, kind, zoomed):
    document, path = sampler(labels="all"), tmp_path / f"figure{kind}"
    camera = with_rotation(Camera(centre=(2, 1, 0), span=5) if zoomed else Camera(), turn((1, 2, 3), 25))
    scene, viewpoint = map_scene(document), Viewpoint(camera, 640, 480)
    write_scene(scene, path, Figure(640, dpi=100), viewpoint)
    screen = pixels(on_screen(scene, viewpoint))
    figure = rendered(path, 640, 480) if kind in (".pdf", ".svg") else pixels(path)
    places = np.column_stack(compose(scene, viewpoint, text_width).panes[0].pixels(document.positions))
    for group, place in zip(document.groups.groups, places, strict=True):
        # The name beside a marker has its colour too.
        coloured = (where(each, group.look.colour) for each in (screen, figure))
        ours, theirs = (each[np.hypot(*(each - place).T) < 13] for each in coloured)
        assert len(ours) > 60
        assert theirs.mean(axis=0) == pytest.approx(ours.mean(axis=0), abs=1)
    assert np.abs(screen - figure).mean() < 1


@pytest.mark.parametrize("kind", [PDF, ".svg"])
def test_many_edges_become_an_image_under_vector_points(tmp_path, kind):
    scene, viewpoint, path = map_scene(tangle()), Viewpoint(Camera(), 500, 400), tmp_path / f"figure{kind}"
    write_scene(scene, path, Figure(500, dpi=100), viewpoint)
    # Viewers resample the image, so blocks are compared and not pixels.
    difference = pixels(on_screen(scene, viewpoint)) - rendered(path, 500, 400)
    assert np.abs(difference.reshape(40, 10, 50, 10, 4).mean(axis=(1, 3))).mean() < 1
    if kind == ".svg":
        tags = [each.tag.removeprefix(SVG) for each in ElementTree.parse(path).iter()]
        assert (tags.count("image"), tags.count("circle"), tags.count("polyline")) == (1, 300, 0)
        assert tags.index("image") < tags.index("circle")


@pytest.mark.parametrize("kind", [PDF, ".svg"])
@pytest.mark.parametrize("name", SCRIPTS)
def test_text_is_real_and_stays_text(tmp_path, kind, name):
    needed = {"العربية": "Arabic", "汉语方言": "SimplifiedChinese"}.get(name, "Latin")
    if not QFontDatabase.families(QFontDatabase.WritingSystem[needed]):
        pytest.skip(f"needs a font for {needed}")
    document = placed([(0, 0), (1, 1)], names=[name, "Other"]).regrouped(groups_by_label("Set", ["", "In the legend"]))
    export_figure(document, path := tmp_path / f"figure{kind}")
    text = unicodedata.normalize("NFKC", text_of(path))
    assert "In the legend" in text
    if kind == ".svg":
        assert unicodedata.normalize("NFKC", name) in text
    else:
        # Poppler orders letters by their place, and so may swap a combining mark with its neighbour.
        assert Counter(unicodedata.normalize("NFKC", name)) <= Counter(text)


def test_a_label_in_several_scripts_is_one_text_in_svg_whatever_it_holds(tmp_path):
    names = ["Mandarin 汉语 (北京)", "עברית (modern)", "0", "]]>\x00</text>\ud800"]
    export_figure(placed([(0, 0), (0, 1), (1, 0), (1, 1)], names=names), tmp_path / "figure.svg")
    assert set(text_of(tmp_path / "figure.svg").splitlines()) == {*names[:3], "]]></text>"}


def test_a_fonts_name_cannot_break_out_of_the_svg(tmp_path):
    export_figure(placed([(0, 0)], font='x" onload="y"><a>&'), tmp_path / "figure.svg")
    assert text_of(tmp_path / "figure.svg") == "item0"
    assert not any("onload" in each.attrib for each in ElementTree.parse(tmp_path / "figure.svg").iter())


def test_a_flat_figure_grows_to_hold_its_legend(tmp_path):
    document = placed([(row, 0) for row in range(28)], labels="none")
    export_figure(
        document.regrouped(groups_by_label("Set", [f"{row} {'x' * 20}" for row in range(28)])), tmp_path / "figure.svg"
    )
    assert len(text_of(tmp_path / "figure.svg").splitlines()) == 29


def test_the_ink_of_labels_never_overlaps_in_any_script():
    random = np.random.default_rng(1)
    document = placed(random.normal(size=(140, 2)), names=[SCRIPTS[row % 5] + "ẪǺg"[row % 3] for row in range(140)])
    shot = compose(map_scene(document), Viewpoint(Camera(), 420, 320), text_width)
    assert {label.index % 5 for label in shot.labels} == set(range(5)) and 30 < len(shot.labels) < 140
    inked = 0
    for label in shot.labels:
        alone = replace(shot, layers=[], labels=[label._replace(text=label.text._replace(leader=None))])
        inked += pixels(page_image(Page(alone, Figure(transparent=True), 420, 320)))[..., 3] > 80
    assert inked.max() == 1


@pytest.mark.parametrize("kind", [".png", ".tif", ".JPEG"])
def test_size_and_resolution_are_as_asked(tmp_path, kind):
    export_figure(sampler(), path := tmp_path / f"Abbildung ü{kind}", width=2, height=1.5, unit="in", dpi=200)
    image = QImage(str(path))
    assert (image.width(), image.height(), round(image.dotsPerMeterX() * 0.0254)) == (400, 300, 200)


def test_vector_files_have_the_size_on_paper(tmp_path):
    export_figure(sampler(), tmp_path / "figure.svg", width=85, height=60, unit="mm")
    root = ElementTree.parse(tmp_path / "figure.svg").getroot()
    assert [float(root.get(side).removesuffix("mm")) for side in ("width", "height")] == pytest.approx(
        [85, 60], abs=0.1
    )


def test_a_transparent_figure_has_no_background_and_a_dark_one_a_dark(tmp_path):
    export_figure(sampler(), tmp_path / "clear.png", width=300, transparent=True)
    export_figure(sampler(), tmp_path / "dark.png", width=300, dark=True)
    clear = pixels(tmp_path / "clear.png")[..., 3]
    assert (clear[0, 0], clear.max()) == (0, 255)
    assert pixels(tmp_path / "dark.png")[0, 0, :3].max() < 40


@pytest.mark.parametrize("size", [(300, 1200), (2000, 300)])
@pytest.mark.parametrize("camera", [Camera(), Camera(centre=(2, 1, 0), span=3)])
def test_a_figure_of_another_shape_crops_nothing_that_the_screen_shows(size, camera):
    document, viewpoint = sampler(legend=None, labels="groups"), Viewpoint(camera, 700, 500)
    scene = map_scene(document)
    shots = compose(scene, viewpoint, text_width), lay_out(scene, Figure(*size), viewpoint).shot
    before, after = (each.panes[0].area.holds(*each.panes[0].pixels(document.positions)) for each in shots)
    assert before.sum() > 6 and after[before].all()
    assert (shots[0].legend_width, shots[1].legend_width > 0) == (0, True)


@pytest.mark.parametrize(
    "positions", [[(0, 0)], [(3, 3)] * 5, [(0, 0), (0, 1)], [(0, 0), (1e-30, 0)], [(0, 0), (1, 1), (1e12, -1e12)]]
)
def test_degenerate_maps_are_drawn(tmp_path, positions):
    export_figure(placed(positions, point_colour=(255, 0, 0, 255)), tmp_path / "figure.png", width=600)
    assert len(where(pixels(tmp_path / "figure.png"), (255, 0, 0)))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("figure.eps", {}, "must end in"),
        ("figure.jpg", {"transparent": True}, "JPEG cannot be transparent"),
        ("figure.png", {"width": 30_000, "height": 30_000}, "too large"),
        ("figure.png", {"width": 7}, "Check the unit"),
        ("figure.png", {"width": float("nan")}, "Width must be between"),
        ("missing/figure.png", {}, "missing"),
    ],
)
def test_what_cannot_be_done_is_refused_and_writes_nothing(tmp_path, name, options, message):
    with pytest.raises(UserError, match=message):
        export_figure(sampler(), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_another_unit_keeps_the_size():
    assert Figure(180, unit="mm").in_unit("px") == Figure(2126)
    assert Figure(600, 300).in_unit("in") == Figure(2, 1, "in")


def test_names_without_room_are_reported(tmp_path):
    document = placed(np.random.default_rng(0).normal(size=(120, 2)))
    (note,) = export_figure(document, tmp_path / "small.svg", width=40, unit="mm")
    written = text_of(tmp_path / "small.svg").splitlines()
    assert sorted([*written, *note.items]) == sorted(document.names)
    assert not export_figure(document, tmp_path / "large.svg", width=400, unit="mm")
