"""Names in the views at any zoom, and odd data."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from clansqt.core.errors import UserError
from clansqt.model.arrays import as_rows
from clansqt.model.camera import Camera
from clansqt.model.pairs import Kind
from clansqt.model.views import VIEW_TITLES
from clansqt.scene.shot import Viewpoint, compose
from clansqt.workflows.views import scene_of, with_view
from tests.support.metrics import cloud, described, matrix_document

OF_LEAVES = [
    ("tree", {"shape": "rectangular"}),
    ("tree", {"shape": "radial"}),
    ("tree", {"shape": "unrooted"}),
    ("network", {}),
    ("matrix", {}),
]


def shot_of(scene, side=600, camera=None):
    return compose(scene, Viewpoint(camera or Camera(), side, side), lambda text, font: 0.55 * font.size * len(text))


def zoomed_in(shot, factor, position):
    pane = shot.panes[0]
    pixel = np.ravel(pane.pixels(np.array([position])))
    return pane.zoomed(factor, pixel).panned(pane.area.middle - pixel).pinning(Camera())


def ends_of(text):
    half = text.width / 2 * np.array([np.cos(np.radians(text.degrees)), np.sin(np.radians(text.degrees))])
    return np.array([half, -half]) + np.array([text.x, text.y])


def two_families(size):
    points = np.random.default_rng(0).normal(size=(size, 4)) + 9 * (np.arange(size) % 2)[:, None]
    return matrix_document(pdist(points), groups=["Even", "Odd"] * (size // 2))


@pytest.mark.parametrize(("view", "options"), OF_LEAVES)
def test_names_shrink_and_spread_until_all_fit(view, options):
    shot = shot_of(scene_of(with_view(two_families(44), view, **options), view))
    assert {label.text.text for label in shot.labels} == {f"item{row}" for row in range(44)}
    assert all(shot.panes[0].area.holds(*ends_of(label.text).T).all() for label in shot.labels)


@pytest.mark.parametrize(("view", "options"), OF_LEAVES[1:4])
def test_long_names_on_a_full_circle_stay_inside_at_any_size(view, options):
    names = [f"item{row}" + "x" * (row % 7 * 3) for row in range(90)]
    scene = scene_of(with_view(matrix_document(cloud(90), names=names), view, **options), view)
    for side in range(400, 900, 25):
        shot = shot_of(scene, side)
        assert all(shot.panes[0].area.grown(3).holds(*ends_of(label.text).T).all() for label in shot.labels)


@pytest.mark.parametrize(("view", "options"), OF_LEAVES[2:4])
def test_names_with_room_stand_at_their_own_tips(view, options):
    shot = shot_of(scene_of(with_view(described(), view, **options), view), 900)
    markers = shot.layers[-1]
    tips = np.column_stack(shot.panes[0].pixels(markers.positions))
    nearest = [markers.rows[cdist(ends_of(label.text), tips).min(axis=0).argmin()] for label in shot.labels]
    assert [f"item{row}" for row in nearest] == [label.text.text for label in shot.labels]


@pytest.mark.parametrize(("view", "options"), [*OF_LEAVES[:3], OF_LEAVES[4]])
def test_a_crowd_is_named_by_its_groups_until_it_is_zoomed(view, options):
    scene = scene_of(with_view(two_families(700), view, **options), view)
    whole = shot_of(scene)
    assert {label.text.text for label in whole.labels} == {"Even", "Odd"}
    near = shot_of(scene, camera=zoomed_in(whole, 25, whole.layers[-1].positions[100]))
    assert near.labels and all(label.text.text.startswith("item") for label in near.labels)


def odd_document(random):
    size = int(random.choice([1, 2, 3, 4, 5, 9, 24]))
    values = pdist(random.integers(0, random.choice([2, 3, 50]), (size, random.integers(1, 4))))
    values = random.permutation(values) if random.random() < 0.3 else values
    values = values * random.choice([1, 1, 1e-30, 1e30])
    values[random.random(len(values)) < random.choice([0, 0, 0.3])] = np.nan
    columns = {
        "latitude": random.choice([-90, 90, 0, 12.5, np.nan, 200][: random.integers(1, 7)], size),
        "longitude": random.choice([180, -180, 0, 359, 179.99][: random.integers(1, 6)], size),
        "year": random.choice([1900, -200, np.nan, np.inf, 1900.001][: random.integers(1, 6)], size),
    }
    groups = list(random.choice(["a", "b", ""], size))
    document = matrix_document(values, Kind(random.choice(list(Kind))), groups, **columns)
    document = with_view(document, "tree", shape=random.choice(["rectangular", "radial", "unrooted"]))
    return document.inside(as_rows(np.flatnonzero(random.random(size) < random.choice([1, 1, 0.5]))))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("view", VIEW_TITLES)
def test_odd_data_gives_a_picture_or_a_message(view):
    drawn = 0
    for seed in range(60):
        try:
            scene = scene_of(odd_document(np.random.default_rng(seed)), view)
        except UserError:
            continue
        shot = shot_of(scene, 60 if seed % 5 == 0 else 500)
        assert np.isfinite(shot.panes[0].matrix).all()
        assert all(np.isfinite(getattr(layer, "positions", 0)).all() for layer in shot.layers)
        drawn += 1
    assert drawn >= 10
