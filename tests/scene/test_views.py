import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist

from clansqt.analysis.networks import network_of
from clansqt.analysis.trees import tree_of
from clansqt.core.progress import watched
from clansqt.model.arrays import as_rows
from clansqt.model.views import VIEW_TITLES
from clansqt.scene.layers import Image, Lines, Markers
from clansqt.scene.views import matrix, network_shape
from clansqt.scene.views.land import frame_for, land_in
from clansqt.workflows.figures import export_figure
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
from clansqt.workflows.views import notes_of, scene_of, with_view
from tests.support.documents import families
from tests.support.metrics import cloud, described, matrix_document, metric_of, network_splits


def layers(scene, kind):
    return [layer for layer in scene.layers if isinstance(layer, kind)]


@pytest.mark.parametrize("name", VIEW_TITLES)
def test_every_view_shows_the_subset_in_its_groups_colours_and_exports(name, tmp_path):
    document = described().inside(as_rows([1, 2, 4, 5, 8, 11]))
    scene = scene_of(document, name)
    for markers in layers(scene, Markers):
        assert sorted(markers.rows) == [1, 2, 4, 5, 8, 11]
        assert np.array_equal(markers.colours, [document.groups.groups[row % 2].look.colour for row in markers.rows])
    assert bool(layers(scene, Markers)) == (name != "separation")
    export_figure(document, tmp_path / "figure.svg", name)
    assert ("6 items" if name == "separation" else ">item11<") in (tmp_path / "figure.svg").read_text("utf-8")
    assert all(note.text in scene.caption for note in notes_of(document, name))


@pytest.mark.parametrize("name", VIEW_TITLES)
def test_moving_the_map_or_a_new_cutoff_computes_nothing_again(name):
    document, stages = described(), []
    scene_of(document, name)
    with watched(lambda stage, _: stages.append(stage)):
        scene_of(document.moved(np.ones((12, 3)), rule=type(document.rule)(cutoff=1.0)), name)
    assert stages == []


def test_the_views_settings_are_saved(tmp_path):
    document = with_view(with_view(described(), "tree", outgroup="item3", shape="radial"), "time", date="year")
    save(document, tmp_path / "map.clans")
    assert open_document(tmp_path / "map.clans").views == document.views


@pytest.mark.parametrize("shape", ["rectangular", "radial", "unrooted"])
def test_each_branch_is_drawn_at_its_length_and_selects_its_clade(shape):
    document = with_view(described(), "tree", shape=shape)
    tree = tree_of(document)
    lengths = np.zeros(len(tree.parents))
    for lines in layers(scene_of(document, "tree"), Lines):
        for line, (start, stop) in enumerate(lines.positions[lines.ends] if lines.picks else ()):
            assert lines.picks(line).tolist() == tree.clade(lines.bundles[line]).tolist()
            outwards = np.hypot(*stop) - np.hypot(*start)
            grown = {
                "rectangular": stop[0] - start[0],
                "radial": outwards,
                "unrooted": np.hypot(*stop - start),
            }
            lengths[lines.bundles[line]] += grown[shape]
    assert lengths == pytest.approx(tree.lengths)


@pytest.mark.parametrize("outline", [False, True])
def test_no_two_lines_of_the_network_cross(outline):
    drawing = network_shape.drawn(network_of(matrix_document(cloud(24))), outline)
    starts, stops = (drawing.positions[drawing.ends] @ [1, 1j]).T
    sides = [((ends - starts[:, None]) * np.conj(stops - starts)[:, None]).imag for ends in (starts, stops)]
    straddles = (sides[0] * sides[1] < 0) & (np.minimum(*np.abs(sides)) > 1e-12)
    assert not (straddles & straddles.T).any()
    assert cdist(drawing.leaves, drawing.positions).min(axis=1).max() < 1e-12


def test_the_shortest_paths_through_the_drawn_network_are_the_fitted_distances():
    splits = network_of(matrix_document(cloud(16)))
    drawing = network_shape.drawn(splits, False)
    first, second, leaves = (
        (cdist(points, drawing.positions) < 1e-10).argmax(axis=1)
        for points in (*drawing.positions[drawing.ends.T], drawing.leaves)
    )
    lengths = np.linalg.norm(drawing.positions[first] - drawing.positions[second], axis=1)
    graph = coo_array((lengths, (first, second)), shape=(len(drawing.positions),) * 2)
    paths = shortest_path(graph.tocsr(), directed=False, indices=leaves)[:, leaves]
    assert np.allclose(paths, metric_of(network_splits(splits), 16)[np.ix_(splits.cycle, splits.cycle)])


def test_a_vast_network_becomes_its_outline_and_says_so(monkeypatch):
    monkeypatch.setattr(network_shape, "MOST_LINES", 10)
    assert "this is the outline" in scene_of(described(), "network").caption


@pytest.mark.parametrize("centre", ["atlantic", "pacific"])
def test_land_is_where_it_belongs_up_to_the_seams(centre):
    land = [
        (2, 47),
        (-100, 40),
        (135, -25),
        (-175, 67),
        (179, 67),
        (-40, 75),
        (-22, 75),
        (0, -85),
        (179.9, -88),
    ]
    sea = [(-30, 30), (-170, 0), (179, 30), (-165, -70), (51, 42), (0, 88), (-26, 60), (-24, -60), (-10, 67)]
    longitudes, latitudes = np.array([*land, *sea], dtype=float).T
    frame = frame_for(longitudes, latitudes, centre)
    starts = np.vstack(land_in(frame))
    stops = np.vstack([np.roll(ring, -1, axis=0) for ring in land_in(frame)])
    found = []
    for x, y in frame.placed(longitudes, latitudes):
        passing = (starts[:, 1] > y) != (stops[:, 1] > y)
        (x1, y1), (x2, y2) = starts[passing].T, stops[passing].T
        found.append(np.count_nonzero(x1 + (y - y1) / (y2 - y1) * (x2 - x1) > x) % 2)
    assert found == [1] * len(land) + [0] * len(sea)


def test_a_region_across_the_date_line_stays_together():
    longitudes, latitudes = np.array([174.0, -172, 205]), np.array([-41.0, -13, 20])
    frame = frame_for(longitudes, latitudes, None)
    assert not frame.is_world
    assert (np.diff(frame.placed(longitudes, latitudes)[:, 0]) > 0).all()


def test_a_series_leaves_out_the_reference():
    scene = scene_of(described(), "time")
    assert [lines.positions[:, 0].min() for lines in layers(scene, Lines)] == [-20, -110]
    assert scene.axes[0].text(-200) == "200 BC"


@pytest.mark.parametrize("order", ["tree", "group", "file"])
def test_a_cell_names_selects_and_shades_its_pair(order):
    document = with_view(described(), "matrix", order=order)
    (image,) = layers(scene_of(document, "matrix"), Image)
    cells = [(x, y) for x in range(12) for y in range(12) if x != y]
    values = [document.pairs.value(*image.picks(x + 0.5, y + 0.5)) for x, y in cells]
    lightness = np.array([image.pixels[y, x, :3] @ [0.3, 0.6, 0.1] for x, y in cells])
    assert (np.diff(lightness[np.argsort(values)]) >= 0).all() and np.ptp(lightness) > 200
    assert f"Distance {values[0]:.4g}" in image.describe(0.5, 1.5)
    rows = [int(image.picks(place + 0.5, place + 0.5)[0]) for place in range(12)]
    expected = {"tree": tree_of(document).leaves, "group": np.r_[0:12:2, 1:12:2], "file": np.arange(12)}
    assert rows == expected[order].tolist()


def test_a_few_outliers_do_not_pale_a_large_matrix():
    square = cloud(120)
    square[0, 1] = 1000
    scene = scene_of(with_view(matrix_document(square), "matrix", order="file"), "matrix")
    assert np.ptp(np.percentile(layers(scene, Image)[0].pixels[..., 1], [10, 90])) > 100
    assert scene.legends[0].bar.high.startswith("≥ 5.")


def test_a_large_sparse_matrix_is_pooled_and_ordered_by_group(monkeypatch):
    monkeypatch.setattr(matrix, "MOST_CELLS", 20)
    scene = scene_of(families(20, 4), "matrix")
    assert "no tree to order by" in scene.caption
    assert np.array_equal(layers(scene, Image)[0].pixels[..., 3] == 255, np.eye(20))
