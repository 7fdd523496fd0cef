import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.typing import NDArray

from clansqt.core.errors import UserError
from clansqt.formats.clans import edge_lines, listing
from clansqt.formats.clans.session import OWN_RECORD, SUBJECTS
from clansqt.formats.clans.writing import write_clans
from clansqt.model.arrays import as_rows
from clansqt.model.camera import Camera
from clansqt.model.document import Document
from clansqt.model.edges import EdgeRule, passing
from clansqt.model.groups import Group, GroupSet, groups_by_label
from clansqt.model.pairs import Kind, PairList, PairMatrix
from clansqt.model.recipe import Note, Recipe
from clansqt.workflows.opening import make_recipe, open_recipe
from tests.formats.clans.maps import ODD_NAMES, assert_same, forged, full_document, read, read_text, reopened, rows_of
from tests.support.documents import families, pair_list

VERSION_1 = Path(__file__).with_name("version-1.clans")


@pytest.fixture
def session(tmp_path):
    """The text of a saved `full_document`."""
    write_clans(full_document(tmp_path), tmp_path / "map.clans")
    return (tmp_path / "map.clans").read_text("utf-8")


def without_records(text):
    return re.sub(r"(?m)^(#clansqt|clansqt_records).*\n", "", text)


def as_others_see(document, folder):
    write_clans(document, folder / "saved.clans")
    return read_text(folder, without_records((folder / "saved.clans").read_text("utf-8"))).content


def test_a_session_of_version_1_opens_whole(tmp_path):
    reading = read(Path(shutil.copy(VERSION_1, tmp_path)))
    assert (reading.notes, reading.set_aside) == ((), ())
    document, expected = reading.content, full_document(tmp_path)
    # The file also holds the defaults of its day, which may have changed since.
    assert_same(document.changed(style=expected.style, views=expected.views), expected)
    style, views = document.style, document.views
    assert (style.point_size, style.colour_by, style.edge_bins) == (2, "Age", expected.style.edge_bins)
    assert (views.open, views.tree.shape, views.tree.outgroup) == (("tree",), "radial", "ǃXóõ")


def unusual(hint, default=None, option=None):
    """A valid value of the type, for five items, that is not the default."""
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if option and option.choices:
        return next((each for each in option.choices if each != default), default)
    if origin in (Union, UnionType):
        return unusual(next(each for each in parts if each is not NoneType), default, option)
    if hint == Camera.__annotations__["rotation"]:
        return (0.0, 0.6, 0.8), (0.0, -0.8, 0.6), (1.0, 0.0, 0.0)
    if is_dataclass(hint):
        hints = get_type_hints(hint)
        given = {each.name: (hints[each.name], each.default, each.metadata.get("option")) for each in fields(hint)}
        return hint(**{name: unusual(*arguments) for name, arguments in given.items()})
    if origin is tuple:
        return tuple(unusual(each) for each in parts if each is not ...)
    if origin in (Mapping, dict):
        return {unusual(parts[0]): unusual(parts[1])}
    # NDArray is an alias of its own kind from Python 3.12 on.
    if origin in (np.ndarray, NDArray):
        element = parts[0] if origin is NDArray else get_args(parts[1])[0]
        return np.ones((5, 3)) if element is np.float64 else np.arange(5, dtype=float if element is Any else element)
    if origin is Literal or issubclass(origin, Enum):
        return [*(parts or origin)][-1]
    if option and option.limits:
        return hint(next(each for each in reversed(option.limits) if each != default))
    return {bool: default is not True, int: 3, float: 1 / 3, str: "ǃXóõ\n", Any: ("x", 1.5)}[hint]


def test_every_field_of_a_document_survives_whatever_is_added_to_it(tmp_path):
    hints = get_type_hints(Document)
    changes = {name: unusual(hints[name]) for name in (*OWN_RECORD, "rule", "group_sets")}
    changes["recipe"] = replace(changes["recipe"], sources=(str(tmp_path / "a"),), attribute_tables=())
    document = full_document(tmp_path).changed(**changes, active_set=0, laid_out=True)
    assert_same(reopened(document, tmp_path), document)


def test_saving_again_gives_the_same_bytes(tmp_path, session):
    reopened(read(tmp_path / "map.clans").content, tmp_path)
    assert (tmp_path / "saved.clans").read_text("utf-8") == session


def test_odd_names_survive(tmp_path):
    size = len(ODD_NAMES)
    groups = GroupSet("a\nb", tuple(Group(name, as_rows([row])) for row, name in enumerate(ODD_NAMES)))
    document = Document(ODD_NAMES, pair_list(size, Kind.EVALUE, []), ODD_NAMES, group_sets=(groups,))
    assert_same(reopened(document, tmp_path), document)
    seen = as_others_see(document, tmp_path)
    assert seen.size == len(seen.groups.groups) == size


@st.composite
def documents(draw):
    size, kind = draw(st.integers(1, 5)), draw(st.sampled_from(Kind))
    values = st.floats(0 if kind is Kind.EVALUE else -1e300, 1e300)
    rows, texts = st.integers(0, size - 1), st.lists(st.text(max_size=6), min_size=size, max_size=size)
    if draw(st.booleans()):
        count = size * (size - 1) // 2
        cells = draw(st.lists(values | st.just(np.nan), min_size=count, max_size=count))
        pairs = PairMatrix(size, kind, np.array(cells, float))
    else:
        pairs = pair_list(size, kind, draw(st.lists(st.tuples(rows, rows, values))), best_only=draw(st.booleans()))
    coordinates = st.lists(st.floats(-1e30, 1e30), min_size=3 * size, max_size=3 * size)
    return Document(
        names=tuple(draw(texts)),
        pairs=pairs,
        sequences=draw(st.none() | texts.map(tuple)),
        positions=draw(st.none() | coordinates.map(lambda each: np.reshape(each, (size, 3)))),
        rule=EdgeRule(draw(st.none() | values), draw(st.integers(0, 2))),
        group_sets=(groups_by_label(draw(st.text(max_size=3)), draw(texts)),),
    )


@settings(max_examples=150)
@given(documents())
def test_any_document_survives_and_lists_each_pair_once(tmp_path, document):
    assert_same(reopened(document, tmp_path), document)
    listed = as_others_see(document, tmp_path).pairs
    assert len(listed.values) == listed.count == document.pairs.count
    assert (listed.first < listed.second).all() and (listed.values >= 0).all()
    assert listed.kind is Kind.EVALUE or (listed.values <= 1).all()


@pytest.mark.parametrize("kind", Kind)
def test_the_listed_cutoff_passes_the_same_pairs(tmp_path, kind):
    values = np.random.default_rng(0).uniform(0, 1 if kind is Kind.EVALUE else 40, 45)
    document = Document(tuple("abcdefghij"), PairMatrix(10, kind, values), rule=EdgeRule(float(values[7])))
    seen = as_others_see(document, tmp_path)
    np.testing.assert_array_equal(passing(seen.pairs, seen.rule), passing(document.pairs, document.rule))
    np.testing.assert_array_equal(np.argsort(seen.pairs.closeness), np.argsort(document.pairs.closeness))


def test_the_compiled_way_is_exact_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(edge_lines, "WORTH_COMPILING", 0)
    document = families(2, 300)
    assert_same(reopened(document, tmp_path), document)


@pytest.mark.parametrize("thinned", [False, True])
def test_a_large_matrix_is_kept_whole_and_lists_the_strongest_and_each_items_best(tmp_path, monkeypatch, thinned):
    monkeypatch.setattr(listing, "MOST_LISTED", 300)
    monkeypatch.setattr(listing, "_PAIRS_AT_ONCE", 100)
    first, second = map(as_rows, np.triu_indices(60, 1))
    values = np.random.default_rng(0).random(len(first)) + second / 10
    values[::11] = np.nan
    pairs = PairList(60, Kind.DISTANCE, first, second, values) if thinned else PairMatrix(60, Kind.DISTANCE, values)
    document = Document(tuple(map(str, range(60))), pairs, recipe=Recipe((), measure="ldnd"))
    assert_same(reopened(document, tmp_path), document)

    listed = {(i, j) for i, j, _ in rows_of(as_others_see(document, tmp_path).pairs)}
    closest_first = [(first[place], second[place]) for place in np.argsort(values)]
    best = {next(ends for ends in closest_first if item in ends) for item in range(60)}
    assert listed == {*closest_first[:240], *best}


def test_pairs_that_were_read_as_a_list_are_all_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(listing, "MOST_LISTED", 50)
    assert as_others_see(families(), tmp_path).pairs.count == families().pairs.count


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_other_line_ends_are_no_edit(tmp_path, session, ending):
    reading = read_text(tmp_path, session.replace("\n", ending).encode("utf-8-sig"))
    assert reading.set_aside == ()
    assert_same(reading.content, full_document(tmp_path))


def test_an_edit_to_the_groups_wins_and_save_becomes_save_as(tmp_path, session):
    assert open_recipe(make_recipe(tmp_path / "map.clans")).session_path
    reading = read_text(tmp_path, session.replace("name=one", "name=mine").replace("numbers=0;1;", "numbers=2;"))
    document = reading.content
    assert [(each.name, each.rows.tolist()) for each in document.groups.groups] == [("mine", [2]), ("Group 3", [1, 4])]
    assert [each.name for each in document.group_sets] == ["Before", "Active", "After"]
    assert reading.set_aside == (
        "Set aside, because <seqgroups> was changed outside clansqt: the empty groups and the label styles.",
    )
    assert_same(document.pairs, full_document(tmp_path).pairs)
    assert open_recipe(make_recipe(tmp_path / "map.clans")).session_path is None


def test_groups_can_be_added_and_removed_by_hand(tmp_path, session):
    assert read_text(tmp_path, re.sub(r"(?s)<seqgroups>.*</seqgroups>\n", "", session)).content.groups.groups == ()
    write_clans(families().changed(group_sets=(GroupSet(),)), tmp_path / "map.clans")
    reading = read_text(tmp_path, (tmp_path / "map.clans").read_text() + "<seqgroups>\nname=x\nnumbers=1\n</seqgroups>")
    assert ([each.name for each in reading.content.groups.groups], reading.set_aside) == (["x"], ())


def test_an_edit_to_the_pairs_wins(tmp_path, session):
    reading = read_text(tmp_path, session.replace("</att>", "1 2 0.5\n</att>"))
    assert reading.content.pairs.kind is Kind.ATTRACTION
    assert reading.content.pairs.value(1, 2) == 0.5
    assert "<att> was changed" in reading.set_aside[0]


def test_marking_the_values_as_scores_wins(tmp_path):
    write_clans(families(), tmp_path / "map.clans")
    reading = read_text(tmp_path, (tmp_path / "map.clans").read_text().replace("<param>", "<param>\nusescval=true"))
    assert reading.content.pairs.kind is Kind.SCORE


def test_an_edit_to_the_names_sets_aside_what_goes_by_row(tmp_path, session):
    reading = read_text(tmp_path, session.replace(">padded", ">renamed"))
    assert reading.content.names[1] == "renamed"
    assert (reading.content.attributes, reading.content.scope.is_whole) == ((), True)
    assert "<seq> was changed" in reading.set_aside[0] and "the attributes" in " ".join(reading.set_aside)


def test_edits_to_parameters_and_positions_cost_nothing_else(tmp_path, session):
    text = re.sub(r"(?m)^pval=.*", "pval=0.5", session).replace("attfactor=3.5", "attfactor=7")
    reading = read_text(tmp_path, re.sub(r"(?m)^0 0.0 ", "0 9 ", text).replace("blastpath=blastp\n", ""))
    expected = full_document(tmp_path)
    expected.positions[0, 0] = 9
    del expected.foreign["blastpath"]
    rule, forces = replace(expected.rule, cutoff=20.05), replace(expected.forces, attraction=7)
    assert reading.set_aside == ()
    assert reading.content.rule.cutoff == pytest.approx(rule.cutoff)
    assert_same(reading.content.changed(rule=rule), expected.changed(rule=rule, forces=forces, laid_out=True))


@pytest.mark.parametrize("name", SUBJECTS)
def test_a_damaged_missing_or_later_record_is_set_aside_and_named(tmp_path, session, name):
    start = f"#clansqt 1 {name} "
    if start not in session:
        pytest.skip("The sample has this field's default.")
    for text, reason in (
        (re.sub(rf'({start}.*?)"needs"', r'\1"neads"', session), "damaged or missing"),
        (re.sub(rf"{start}.*\n(#clansqt\+.*\n)*", "", session), "damaged or missing"),
        (session.replace(start, f"#clansqt 2 {name} "), "later version"),
    ):
        reading = read_text(tmp_path, text)
        (message,) = reading.set_aside
        assert reason in message and message.endswith(f": {SUBJECTS[name].words}.")
        assert reading.content.size == 5


def test_a_session_cut_in_its_records_says_what_is_missing(tmp_path, session):
    reading = read_text(tmp_path, session[:-20])
    assert "the pair values as they were read" in reading.set_aside[0]
    assert reading.content.pairs.count == 3


def test_fields_of_other_releases(tmp_path, session):
    older = read_text(tmp_path, forged(session, "style", lambda head: head["value"].pop("font_size")))
    later = read_text(tmp_path, forged(session, "style", lambda head: head["value"].update(glow=1)))
    assert older.set_aside == ()
    assert later.set_aside == ("Set aside, because a later version of clansqt wrote them: part of the appearance.",)
    assert older.content.style == later.content.style == full_document(tmp_path).style


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("pairs", lambda head: head["value"].update(size=2)),
        ("pairs", lambda head: head["value"].update(size=10**12)),
        ("pairs", lambda head: head["value"].update(is_matrix=True)),
        ("pairs", lambda head: head["value"].update(first=None)),
        ("pairs", lambda head: head["value"]["values"].update(shape=[10**12])),
        ("pairs", lambda head: head["value"]["first"].update(at=head["value"]["values"]["at"])),
        ("pairs", lambda head: head["value"]["values"].update(type="object")),
        ("pairs", lambda head: head.update(bytes=10**15)),
        ("pairs", lambda head: head.update(bytes=8)),
        ("scope", lambda head: head["value"]["left_out"].update(type="float32")),
        ("style", lambda head: head["value"].update(point_colour=[300, 0, 0, 0])),
        ("forces", lambda head: head["value"].update(attraction=float("nan"))),
        ("cameras", lambda head: head["value"]["map"].update(span=0)),
        ("items", lambda head: head["value"].update(names=[[99, "x"]])),
    ],
)
def test_a_record_that_lies_is_set_aside(tmp_path, session, name, change):
    (message,) = read_text(tmp_path, forged(session, name, change)).set_aside
    assert SUBJECTS[name].words in message


def test_data_that_shrink_to_nothing_still_open(tmp_path, monkeypatch):
    monkeypatch.setattr("clansqt.core.limits.FREELY_UNPACKED_BYTES", 0)
    document = Document(("a",) * 1000, PairMatrix(1000, Kind.DISTANCE, np.full(499_500, np.nan)))
    assert_same(reopened(document, tmp_path), document)


def test_sources_move_with_the_session(tmp_path):
    (project := tmp_path / "project").mkdir()
    (tmp_path / "link").symlink_to(project)
    document = families().changed(recipe=Recipe((str(tmp_path / "link/data/words.tsv"),)))
    write_clans(document, tmp_path / "link/map.clans")
    moved = project.rename(tmp_path / "moved")
    assert read(moved / "map.clans").content.recipe.sources == (str(moved / "data/words.tsv"),)


@pytest.mark.parametrize("folder", ["ann-smith/maps", "elsewhere"])
def test_no_home_folder_is_written(tmp_path, monkeypatch, folder):
    home = tmp_path / "ann-smith"
    monkeypatch.setattr(Path, "home", lambda: home)
    recipe = Recipe((str(home / "a.tsv"),), options={"cache": str(home / "gone")}, attribute_tables=(str(home / "b"),))
    document = families().changed(recipe=recipe, notes=(Note(f"Not used: {home / 'c.csv'}, line 2"),))
    (tmp_path / folder).mkdir(parents=True)
    assert reopened(document, tmp_path / folder).recipe == recipe
    text = (tmp_path / folder / "saved.clans").read_text()
    assert "a.tsv" in text and "c.csv" in text and "ann-smith" not in text


def test_positions_that_are_not_numbers_are_not_saved(tmp_path, session):
    with pytest.raises(UserError, match="not finite"):
        write_clans(full_document(tmp_path).changed(positions=np.full((5, 3), np.nan)), tmp_path / "map.clans")
    assert (tmp_path / "map.clans").read_text("utf-8") == session


def test_a_small_map_opens_and_saves_without_the_compiler(tmp_path):
    write_clans(families(1, 500), tmp_path / "map.clans")
    script = """
import sys
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
save(open_document(sys.argv[1]), sys.argv[1])
sys.exit("numba" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "map.clans"], check=True)
