from dataclasses import replace

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.model.arrays import as_rows
from clansqt.model.groups import Group, GroupLook, GroupSet
from clansqt.workflows.opening import open_document
from clansqt.workflows.recompute import recompute
from clansqt.workflows.saving import save
from tests.support.documents import families
from tests.support.typed_files import COGNATES, WORDS, notes_of, opened, written

PINK = GroupLook((255, 0, 128, 255))


@pytest.fixture
def worked_on(tmp_path):
    """Placed, with Romance renamed and recoloured, and with a second set made by hand."""
    document = opened(tmp_path, COGNATES).moved(np.arange(18.0).reshape(6, 3))
    germanic, romance = document.groups.groups
    document = document.regrouped(
        replace(document.groups, groups=(germanic, replace(romance, name="Latin", look=PINK)))
    )
    document = document.with_group_set(GroupSet("Mine", (Group("Coast", as_rows([0, 2, 5]), PINK),)))
    return document.changed(rule=replace(document.rule, cutoff=0.55))


def members(document, place):
    groups = document.group_sets[place].groups
    return {group.name: sorted(document.names[row] for row in group.rows) for group in groups}


def positions(document):
    return dict(zip(document.names, document.positions.tolist(), strict=True))


def test_a_corrected_and_reordered_table_keeps_the_work(tmp_path, worked_on):
    header, *rows = COGNATES.replace("English,Germanic,1,1,1,1", "English,Germanic,1,1,1,2").splitlines()
    written(tmp_path, "data.csv", "\n".join([header, *reversed(rows)]))
    fresh = recompute(worked_on)
    assert fresh.pairs.value(fresh.names.index("English"), fresh.names.index("German")) == 0
    assert positions(fresh) == positions(worked_on)
    assert [members(fresh, place) for place in (0, 1)] == [members(worked_on, place) for place in (0, 1)]
    assert (fresh.groups.groups[0].look, fresh.rule.cutoff, fresh.laid_out) == (PINK, 0.55, True)


def test_new_items_join_their_group_and_start_near_their_kin(tmp_path, worked_on):
    written(tmp_path, "data.csv", COGNATES.replace("Dutch,Germanic,1,1,1,2,2", "Catalan,Romance,2,2,2,4,3"))
    fresh = recompute(worked_on)
    assert members(fresh, 0)["Latin"] == ["Catalan", "French", "Italian", "Spanish"]
    assert members(fresh, 1) == {"Coast": ["English", "Spanish"]}
    assert positions(fresh)["Catalan"][0] > positions(fresh)["Italian"][0]
    assert "New items: Catalan" in notes_of(fresh)
    assert "no longer there: Dutch" in notes_of(fresh)


def test_a_corrected_family_moves_the_item(tmp_path, worked_on):
    written(tmp_path, "data.csv", COGNATES.replace("English,Germanic", "English,Creole"))
    assert members(recompute(worked_on), 0) == {
        "Germanic": ["Dutch", "German"],
        "Latin": ["French", "Italian", "Spanish"],
        "Creole": ["English"],
    }


def test_another_measure_brings_its_own_cutoff(tmp_path):
    document = opened(tmp_path, WORDS)
    fresh = recompute(document, "words")
    assert (document.recipe.measure, fresh.recipe.measure) == ("cognates", "words")
    assert fresh.rule == opened(tmp_path, WORDS, measure="words").rule


def test_a_session_finds_its_source_when_both_have_moved(tmp_path, worked_on):
    save(worked_on, tmp_path / "map.clans")
    (moved := tmp_path / "elsewhere").mkdir()
    for name in ("map.clans", "data.csv"):
        (tmp_path / name).rename(moved / name)
    fresh = recompute(open_document(moved / "map.clans"))
    assert (positions(fresh), fresh.rule.cutoff) == (positions(worked_on), 0.55)


def test_namesakes_are_told_apart_by_their_attributes(tmp_path):
    twins = COGNATES.replace("Dutch", "Ari").replace("French", "Ari")
    document = opened(tmp_path, twins).moved(np.arange(18.0).reshape(6, 3))
    header, *rows = twins.splitlines()
    written(tmp_path, "data.csv", "\n".join([header, *reversed(rows)]))
    assert recompute(document).positions.tolist() == document.positions[::-1].tolist()
    written(tmp_path, "data.csv", "\n".join([header, *rows[3:]]))
    assert recompute(document).positions.tolist() == document.positions[3:].tolist()


def test_a_map_without_a_source():
    with pytest.raises(UserError, match="which data"):
        recompute(families())


def test_renaming_every_item_is_reported(tmp_path, worked_on):
    header, *rows = COGNATES.splitlines()
    written(tmp_path, "data.csv", "\nOld ".join([header, *rows]))
    assert "start afresh" in notes_of(recompute(worked_on))
