from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from clansqt.model.arrays import as_rows
from clansqt.model.attributes import Attribute, Gradient
from clansqt.model.camera import Camera
from clansqt.model.groups import Group, GroupLook, GroupSet, groups_by_label, palette_colour
from clansqt.model.style import EdgeBin, Style
from clansqt.scene.layers import Haze, Lines, Markers
from clansqt.scene.map import map_scene
from clansqt.scene.picking import hit_at, rows_inside
from clansqt.scene.shot import Viewpoint, compose
from clansqt.scene.theme import Theme
from clansqt.workflows.figures import with_style
from tests.support.documents import families
from tests.support.pictures import placed, tangle

LIGHT, DARK = Theme.of(Style()), Theme.of(Style(), dark=True)
RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)
SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]


def shot_of(document, camera=None, width=800, height=600, **viewpoint):
    seen = Viewpoint(camera or Camera(), width, height, **viewpoint)
    return compose(map_scene(document), seen, lambda text, font: 0.55 * font.size * len(text))


def layers(document, kind):
    return [each for each in map_scene(document).layers if isinstance(each, kind)]


def markers(document):
    return layers(document, Markers)[0]


def lines_by_ends(document):
    return {tuple(ends): layer for layer in layers(document, Lines) for ends in layer.ends.tolist()}


def words(shot):
    return [each.text for each in shot.over.texts]


def labelled(shot):
    return {each.text.text for each in shot.labels}


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_points_in_no_group_are_neutral_and_seen(theme):
    for document in placed(SQUARE), placed(SQUARE).regrouped(groups_by_label("Set", ["", "", "", "one"])):
        plain = theme.resolved(markers(document).colours[0])[:3].astype(int)
        assert np.ptp(plain) < 26
        assert np.abs(plain - theme.background[:3]).min() > 80
        assert np.abs(plain - palette_colour(0)[:3]).max() > 55


def test_the_first_group_lies_on_top_with_the_next_as_its_rim_unless_hidden():
    top, under = Group("top", as_rows([0]), GroupLook(RED)), Group("under", as_rows([0, 1]), GroupLook(BLUE))
    drawn = markers(placed(SQUARE).regrouped(GroupSet(groups=(top, under))))
    lower, upper = np.flatnonzero(drawn.rows == 0)
    assert (tuple(drawn.colours[upper]), tuple(drawn.colours[lower])) == (RED, BLUE)
    assert drawn.sizes[lower] > drawn.sizes[upper]
    hidden = replace(top, look=replace(top.look, hidden=True))
    assert RED not in map(tuple, markers(placed(SQUARE).regrouped(GroupSet(groups=(hidden, under)))).colours)


def test_a_number_colours_and_sizes_points_and_gets_legends():
    age = Attribute("Age", np.array([0, 5, 50, np.nan]), Gradient(RED, BLUE, high=10))
    document = with_style(placed(SQUARE).with_attributes(age), colour_by="age", size_by="AGE")
    drawn = markers(document)
    assert drawn.colours[:3].tolist() == [list(RED), [127, 0, 128, 255], list(BLUE)]
    assert drawn.sizes[0] < drawn.sizes[1] < drawn.sizes[2]
    assert {"Age", "0", "10", "50", "No value"} <= set(words(shot_of(document)))


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_stronger_edges_stand_out_more_and_the_weakest_is_seen(theme):
    lines = lines_by_ends(placed(SQUARE, [(0, 1, 0.001), (1, 2, 0.5), (2, 3, 1), (0, 3, -0.5)]))
    colours = [theme.resolved(lines[ends].colour).astype(int) for ends in ((0, 1), (1, 2), (2, 3), (0, 3))]
    weak, middling, strong = (abs(each[1] - theme.background[1]) * each[3] / 255 for each in colours[:3])
    assert 30 < weak < middling < strong
    assert colours[3][0] > 2 * colours[3][2]


def test_own_shades_give_colours_and_widths_and_hide_what_is_below_them():
    bins = EdgeBin(0.2, RED), EdgeBin(0.6, BLUE, 4.0)
    lines = lines_by_ends(placed(SQUARE, [(0, 1, 0.1), (1, 2, 0.5), (2, 3, 1)], edge_bins=bins, edge_width=2.0))
    assert {ends: (each.colour, each.width) for ends, each in lines.items()} == {(1, 2): (RED, 2), (2, 3): (BLUE, 4)}


def test_frustration_shows_long_edges_red_and_short_ones_blue():
    lines = lines_by_ends(placed([(0, 0), (0.1, 0), (9, 0)], [(0, 1, 1), (1, 2, 1)], edge_colouring="frustration"))
    assert lines[0, 1].colour[2] > 200 > lines[0, 1].colour[0]
    assert lines[1, 2].colour[0] > 200 > lines[1, 2].colour[2]


def test_many_edges_are_a_haze_in_which_stronger_ones_weigh_more():
    document = tangle()
    (haze,) = layers(document, Haze | Lines)
    weights = haze.opacities[np.argsort(document.edges.attraction)].astype(int)
    assert weights[0] > 0 and np.diff(weights).min() >= 0 and weights[-1] > 2 * weights[0]
    assert not layers(with_style(document, edges=False), Haze | Lines)


def test_many_frustrated_or_repelling_edges_are_hazes_of_their_colours():
    document = tangle()
    edges = document.edges
    tension = edges.attraction * np.linalg.norm(
        document.positions[edges.first] - document.positions[edges.second], axis=1
    )
    _, blue, red = layers(with_style(document, edge_colouring="frustration"), Haze)
    assert blue.colour[2] > 200 and red.colour[0] > 200
    assert tension[blue.opacities > 0].max() < tension[red.opacities > 0].min()
    signed = document.changed(pairs=replace(document.pairs, values=document.pairs.values - 0.1))
    pulling, repelling = layers(signed, Haze)
    assert np.array_equal(repelling.opacities > 0, signed.edges.attraction < 0)
    assert np.array_equal(pulling.opacities == 0, signed.edges.attraction < 0)


def test_hidden_singletons_are_neither_drawn_nor_picked():
    shot = shot_of(placed(SQUARE, [(0, 2, 1)], hide_singletons=True))
    assert sorted(rows_inside(shot, np.array([(0, 0), (800, 0), (800, 600), (0, 600)], float))) == [0, 2]
    assert labelled(shot) == {"item0", "item2"}


def test_small_maps_label_points_and_larger_ones_groups_and_the_selection():
    assert len(labelled(shot_of(families(3, 5)))) == 15
    large = families(3, 60)
    assert labelled(shot_of(large)) == {"Family 0", "Family 1", "Family 2"}
    assert "family0 item7" in labelled(shot_of(large, selection=as_rows([7])))


def test_any_column_or_the_number_can_be_the_label():
    document = placed(SQUARE).with_attributes(Attribute.of_texts("Note", ["a\nb", "", "x" * 99, "d"]))
    assert labelled(shot_of(with_style(document, label_by="Note", label_length=5))) == {"a b", "xxxx…", "d"}
    assert labelled(shot_of(with_style(document, label_numbers=True))) == set("0123")


@pytest.mark.parametrize("seed", range(6))
def test_labels_neither_overlap_nor_leave_the_view(seed):
    random = np.random.default_rng(seed)
    count = (20, 150, 3000)[seed % 3]
    names = ["x" * random.integers(1, 30) for _ in range(count)]
    document = placed(random.standard_t(2, (count, 3)), names=names, labels="both", stereo=seed == 4)
    groups = groups_by_label("Set", [f"Group {each}" for each in random.integers(0, 4 + 10 * seed, count)])
    shot = shot_of(document.regrouped(groups), width=random.integers(400, 900), height=random.integers(200, 700))
    texts = [label.text for label in shot.labels]
    assert len(texts) > 10
    for one, other in combinations(texts, 2):
        apart = abs(one.x - other.x) >= (one.width + other.width) / 2
        assert apart or abs(one.y - other.y) >= (one.font.height + other.font.height) / 2
    assert all(0 <= each.x - each.width / 2 <= shot.viewpoint.width - each.width for each in texts)


def test_a_start_that_the_groups_share_becomes_the_legends_title():
    document = placed(np.random.default_rng(0).random((5, 2)), labels="groups")
    shot = shot_of(document.regrouped(groups_by_label("Set", [f"fold:{each}" for each in "ABCDE"])), legend=True)
    assert labelled(shot) == set("ABCDE") and "fold" in words(shot)


def test_a_legend_without_room_lists_the_largest_groups_and_counts_the_rest():
    groups = [Group(f"group {row}", as_rows([row] if row < 199 else range(199, 300))) for row in range(200)]
    document = placed(np.random.default_rng(0).random((300, 2)), labels="none").regrouped(
        GroupSet(groups=tuple(groups))
    )
    _, *listed, rest = words(shot_of(document, height=300))
    assert "group 199" in listed and rest == f"and {200 - len(listed)} more"


def test_points_shrink_where_they_crowd_and_grow_when_few_are_in_sight():
    def scale(document, camera=None):
        return next(each.scale for each in shot_of(document, camera).layers if isinstance(each, Markers))

    cloud = np.random.default_rng(0).normal(size=(2000, 2))
    crowded, close = placed([*cloud, (60, 60)]), Camera(centre=(0, 0, 0), span=0.3)
    assert scale(placed(SQUARE)) == 1
    assert scale(crowded) < 0.8 and scale(crowded, close) > 1.5
    assert scale(with_style(crowded, point_size=5), close) == scale(with_style(crowded, adapt_sizes=False)) == 1


def test_a_lasso_agrees_with_the_winding_of_its_outline():
    random = np.random.default_rng(0)
    document = placed(random.random((3000, 3)))
    shot, outline = shot_of(document), random.uniform(-50, 800, (9, 2))
    x, y = shot.panes[0].pixels(document.positions.astype(np.float32))
    offsets = outline.view(complex).T - (np.floor(x) + 0.5 + 1j * (np.floor(y) + 0.5))[:, None]
    wound = np.flatnonzero(np.abs(np.angle(np.roll(offsets, -1, axis=1) / offsets).sum(axis=1)) > np.pi)
    assert 100 < len(wound) < 2900
    assert sorted(rows_inside(shot, outline)) == wound.tolist()


def test_the_top_marker_is_picked_and_rows_are_the_documents_in_a_subset():
    document = placed([(5, 5), (0, 0), (0, 0), (1, 1)], labels="none").regrouped(
        groups_by_label("Set", ["", "top", "", ""])
    )
    shot = shot_of(document.inside(as_rows([1, 2, 3])))
    x, y = shot.panes[0].pixels(document.positions)
    assert [hit_at(shot, x[row] + 2, y[row]).item for row in (2, 3)] == [1, 3]
    assert hit_at(shot, x[1] + 40, y[1]) is None


def test_a_stereo_pair_differs_by_the_angle_and_overlays_say_their_part():
    shot = shot_of(with_style(families(), stereo=True, origin=True, run_information=True, labels="none"))
    left, right = shot.panes
    assert left.area.right == right.area.left
    assert np.degrees(np.arccos(left.rotation[0] @ right.rotation[0])) == pytest.approx(4)
    assert labelled(shot) == set("xyz") and any("36 items · 198 edges" in each for each in words(shot))


def test_a_long_header_is_labelled_by_its_accession():
    names = [
        "gi|91092724|ref|XP_972731.1|(230-417:431) PREDICTED: similar to a conserved protein",
        "sp|P49273|ALL7_DERPT Mite allergen Der p 7",
        "pdb|4CI1|B Chain B, Protein cereblon of the chicken",
        "sp|P1|SHORT",
    ]
    labels = {label.text.text for label in shot_of(placed(SQUARE, names=names)).labels}
    assert labels == {"XP_972731.1", "P49273", "4CI1_B", "sp|P1|SHORT"}


def test_a_point_size_of_zero_hides_only_the_points_in_no_group():
    drawn = markers(placed(SQUARE, point_size=0).regrouped(GroupSet(groups=(Group("new", as_rows([0, 1])),))))
    assert sorted(drawn.rows[drawn.sizes > 0]) == [0, 1]
