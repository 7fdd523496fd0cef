import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from clansqt.core.progress import Cancelled, watched
from clansqt.model.arrays import as_rows
from clansqt.model.camera import Camera
from clansqt.model.style import EdgeBin
from clansqt.render.detail import FULL, Detail
from clansqt.render.frames import FrameMaker
from clansqt.render.gl_context import GlUnusable, open_context
from clansqt.scene.layers import Markers
from clansqt.scene.map import map_scene
from clansqt.scene.projection import Box, Projection, turn, with_rotation
from clansqt.scene.shot import Viewpoint
from tests.support.documents import families
from tests.support.pictures import pixels, sampler, tangle, where

VIEWPOINT = Viewpoint(Camera(), 500, 400)
OWN_SHADES = (EdgeBin(0, (90, 90, 90, 60)),)


@pytest.fixture
def opengl(qapp):
    maker = FrameMaker()
    maker.context = open_context()
    if maker.context is None:
        pytest.skip("There is no OpenGL 3.3")
    return maker


def frames(maker, scene, viewpoint=VIEWPOINT, density=1):
    made = [maker.quick(scene, viewpoint, density, None, 1)]
    while made[-1].detail != FULL:
        made.append(maker.finer(made[-1], keep_places=False))
    return made


@pytest.mark.parametrize("density", [1, 1.5, 2])
@pytest.mark.parametrize("dark", [False, True])
def test_both_painters_draw_every_shape_alike_and_where_the_camera_puts_it(opengl, density, dark):
    document, viewpoint = sampler(), replace(VIEWPOINT, dark=dark, selection=as_rows([3]))
    ours, theirs = (frames(each, map_scene(document), viewpoint, density)[-1] for each in (opengl, FrameMaker()))
    assert opengl.opengl
    one, other = pixels(ours.image), pixels(theirs.image)
    assert (np.abs(one - other).max(axis=2) > 60).mean() < 0.0005
    places = np.column_stack(ours.shot.panes[0].pixels(document.positions)) * density
    for group, place in zip(document.groups.groups, places, strict=True):
        for picture in one, other:
            assert where(picture, group.look.colour).mean(axis=0) == pytest.approx(place, abs=0.6)


@pytest.mark.parametrize("density", [1, 2.5])
def test_many_markers_are_stamped_as_few_are_drawn(qapp, monkeypatch, density):
    scene = map_scene(sampler())
    drawn = pixels(frames(FrameMaker(), scene, density=density)[-1].image)
    monkeypatch.setattr("clansqt.render.markers._STAMPED_FROM", 1)
    stamped = pixels(frames(FrameMaker(), scene, density=density)[-1].image)
    assert 0 < np.abs(drawn - stamped).max() < 70


def test_only_the_buffers_that_changed_are_sent(opengl):
    document = families(4, 50)

    def sent(scene, viewpoint=VIEWPOINT):
        before = opengl.opengl.bytes_sent if opengl.opengl else 0
        frames(opengl, scene, viewpoint)
        return opengl.opengl.bytes_sent - before

    scene = map_scene(document)
    assert sent(scene) > 8 * len(document.edges)
    assert sent(scene, replace(VIEWPOINT, camera=with_rotation(Camera(), turn((0, 1, 0), 20)))) == 0
    # The positions once for the edges, and once in the markers' order.
    assert sent(map_scene(document.moved(document.positions + 1))) == 2 * 12 * document.size
    first, *others = document.groups.groups
    recoloured = replace(
        document.groups, groups=(replace(first, look=replace(first.look, colour=(9, 9, 9, 255))), *others)
    )
    assert 0 < sent(map_scene(document.regrouped(recoloured))) <= 40 * document.size


@pytest.mark.parametrize("bins", [None, OWN_SHADES])
def test_edges_are_thinned_in_motion_and_complete_at_rest(qapp, bins):
    scene, maker = map_scene(tangle(500, edge_bins=bins)), FrameMaker()
    frames(maker, map_scene(sampler()))
    made = frames(maker, scene)
    shares = [each.detail.line_share for each in made]
    assert 0 < shares[0] < 0.5 and shares == sorted(shares) and shares[-1] == 1
    first, last = (255 - pixels(made[place].image)[..., :3].mean() for place in (0, -1))
    assert first == pytest.approx(last, rel=0.5)


def test_too_many_markers_in_motion_still_cover_the_picture():
    random = np.random.default_rng(0)
    positions = np.concatenate([random.normal(200, 10, (50_000, 2)), [(10, 10), (-500, 10)], [(200, 200)]])
    chosen = Detail(most_markers=1000).markers(
        Markers(positions, (0, 0, 0, 255)), Projection.of_pixels(Box(0, 0, 400, 400))
    )
    assert 300 < len(chosen) <= 1000
    assert chosen[-2:].tolist() == [50_000, 50_002]


def test_selecting_draws_no_edges_again(qapp):
    scene, maker, stages = map_scene(tangle()), FrameMaker(), []
    frames(maker, scene)
    with watched(lambda stage, _: stages.append(stage)):
        (frame,) = frames(maker, scene, replace(VIEWPOINT, selection=as_rows([1])))
        assert "Drawing edges" not in stages
        frames(maker, scene, replace(VIEWPOINT, width=400))
        assert "Drawing edges" in stages
    assert len(where(pixels(frame.image), frame.shot.theme.selection))


def test_a_frame_that_is_given_up_leaves_the_painter_sound(qapp, qtlog):
    scene, maker = map_scene(tangle(edge_bins=OWN_SHADES)), FrameMaker()

    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled), watched(cancel):
        frames(maker, scene)
    assert frames(maker, scene)[-1].image == frames(FrameMaker(), scene)[-1].image
    assert not qtlog.records


def test_a_driver_that_fails_hands_over_to_qpainter(qapp):
    def broken(*_):
        raise GlUnusable("lost")

    maker, scene = FrameMaker(), map_scene(sampler())
    maker.opengl = broken
    assert frames(maker, scene)[-1].image == frames(FrameMaker(), scene)[-1].image
    assert maker.opengl is None


FIRST_FRAME = """
import pickle, sys
from clansqt.render.figure import ensure_application
from clansqt.render.frames import FrameMaker
from clansqt.scene.layers import Markers
from clansqt.scene.map import map_scene

ensure_application()
document, viewpoint = pickle.load(sys.stdin.buffer)
frame = FrameMaker().quick(map_scene(document), viewpoint, 1, None, 1)
assert frame.shot.layers and "numba" not in sys.modules
"""


@pytest.mark.parametrize("make", [families, tangle])
def test_the_first_frame_needs_no_kernel(make):
    subprocess.run([sys.executable, "-c", FIRST_FRAME], input=pickle.dumps((make(), VIEWPOINT)), check=True)
