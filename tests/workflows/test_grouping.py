import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.model.attributes import Attribute
from clansqt.workflows import grouping
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
from tests.support.documents import families

NAMES = (
    "sp|P11111|ONE_HUMAN First OS=Homo sapiens OX=9606 GN=ONE",
    "WP_000000000000000002.1 second [Bacillus subtilis]",
    "WP_000000000000000003.1 third [[Clostridium] innocuum]",
    "XP_4.1 fourth [Bacillus cereus]",
)


@pytest.fixture
def document():
    return families(2, 2).changed(names=NAMES)


def members(document):
    return {group.name: group.rows.tolist() for group in document.groups.groups}


def written(tmp_path, text):
    (tmp_path / "clusters.txt").write_text(text)
    return tmp_path / "clusters.txt"


def test_a_column_gives_a_new_set_and_names_the_rest(document):
    grouped, [note] = grouping.grouped_by_column(
        document.with_attributes(Attribute.of_texts("Fold", ["a", "b", "b", ""])), "fold"
    )
    assert [each.name for each in grouped.group_sets] == ["Families", "Fold"]
    assert (members(grouped), note.items) == ({"b": [1, 2], "a": [0]}, NAMES[3:])


def test_numbers_fall_into_ranges():
    document = families(1, 7).with_attributes(Attribute("Mass", np.array([6, 1, 2, 3, 4, 5, np.nan])))
    assert members(grouping.grouped_by_column(document, "Mass", 2)[0]) == {"1 to 3": [1, 2, 3], "4 to 6": [0, 4, 5]}


@pytest.mark.parametrize(
    ("preset", "labels"),
    [
        ("Organism in brackets", ["", "Bacillus subtilis", "[Clostridium] innocuum", "Bacillus cereus"]),
        ("Genus in brackets", ["", "Bacillus", "Clostridium", "Bacillus"]),
        ("UniProt organism (OS=)", ["Homo sapiens", "", "", ""]),
        ("UniProt gene (GN=)", ["ONE", "", "", ""]),
        ("Start, up to a separator", ["sp", "WP", "WP", "XP"]),
    ],
)
def test_the_presets_take_their_part_of_the_names(preset, labels):
    assert grouping.labels_by_pattern(NAMES, grouping.PATTERNS[preset]) == labels


@pytest.mark.parametrize(("pattern", "words"), [("(", "not a regular"), ("zzz", "none of"), (r"(a|aa)+$", "too long")])
def test_a_useless_pattern_is_explained(document, pattern, words):
    with pytest.raises(UserError, match=words):
        grouping.grouped_by_pattern(document.changed(names=("a" * 80 + "!",) * 4), pattern)


def test_mmseqs_clusters_are_matched_by_accession(document, tmp_path):
    table = "P11111\tP11111\nP11111\tXP_4.1\nP11111\tstranger\nWP_000000000000000002.1\tWP_000000000000000002.1\n"
    grouped, notes = grouping.grouped_by_clusters(document, written(tmp_path, table))
    assert members(grouped) == {"P11111": [0, 3]}
    assert [note.items for note in notes] == [("stranger",), NAMES[2:3], NAMES[1:2]]


def test_names_that_cd_hit_cut_short_are_used_only_where_they_are_clear(document, tmp_path):
    cut = [name.split()[0][:19] for name in NAMES]
    lines = [f"{place}\t70aa, >{name}... at 91.00%\n" for place, name in enumerate(cut)]
    grouped, notes = grouping.grouped_by_clusters(document, written(tmp_path, ">Cluster 0\n" + "".join(lines)))
    assert members(grouped) == {"Cluster 0": [0, 3]}
    assert "-d 0" in notes[0].text
    assert notes[0].items == (cut[1],)


def test_java_cluster_files_are_read(document, tmp_path):
    ids = "".join(f'{row} "{name}"\n' for row, name in enumerate(NAMES))
    text = (
        f"<ids>\n{ids}</ids>\n<clusters>\noffset=0\n<cluster>\nname=x\nsize=2\nelements=1;3\n</cluster>\n</clusters>\n"
    )
    assert members(grouping.grouped_like(document, written(tmp_path, text))[0]) == {"x": [1, 3]}


@pytest.mark.parametrize(
    ("text", "words"),
    [("a\ta\na\tb\n", "No name"), ("a\ta\nb\n", "line 2"), ("XP_4.1\tkinase\n", "from a table"), ("", "empty")],
)
def test_a_wrong_cluster_file_is_explained(document, tmp_path, text, words):
    with pytest.raises(UserError, match=words):
        grouping.grouped_by_clusters(document, written(tmp_path, text))


def test_another_maps_groups_come_with_their_looks(document, tmp_path):
    other = families(2, 2).changed(names=("XP_4.1 renamed", "stranger", NAMES[0], NAMES[1]))
    save(other, tmp_path / "other.clans")
    grouped, notes = grouping.grouped_like(document, tmp_path / "other.clans")
    assert members(grouped) == {"Family 0": [3], "Family 1": [0, 1]}
    assert [group.look for group in grouped.groups.groups] == [group.look for group in other.groups.groups]
    assert [note.items for note in notes] == [("stranger",), NAMES[2:3]]


def test_javas_file_of_groups_needs_only_headers(document, tmp_path):
    text = f"<seq>\n>{NAMES[3]}\n>{NAMES[1]}\n</seq>\n<seqgroups>\nname=x\ncolor=1;2;3\nnumbers=0;1;\n</seqgroups>\n"
    assert members(grouping.grouped_like(document, written(tmp_path, text))[0]) == {"x": [1, 3]}


def test_all_categories_of_clans_2_carry_over(data):
    source = data / "clans/Cereblon_829_custom_settings_added_groups_params.clans"
    grouped, _ = grouping.grouped_like(open_document(data / "clans/Cereblon_829_seq_legacy.clans"), source)
    assert members(grouped) == members(open_document(source))
    assert len(grouped.group_sets) >= 3


@pytest.mark.parametrize(
    ("name", "organism", "genus"),
    [
        ("XP_1.1 superoxide dismutase [Cu-Zn] 2 [Zea mays]", "Zea mays", "Zea"),
        ("WP_1.1 3-oxoacyl-[acyl-carrier-protein] reductase [Bacillus]", "Bacillus", "Bacillus"),
        ("WP_1.1 lyase [[Clostridium] innocuum]", "[Clostridium] innocuum", "Clostridium"),
        ("NP_1.1 p53 [Pan paniscus] >NP_2.1 p53 [Homo sapiens]", "Pan paniscus", "Pan"),
        ("NP_1.1 TP53 [organism=Homo sapiens] [GeneID=7157] [isoform=a]", "Homo sapiens", "Homo"),
    ],
)
def test_the_organism_is_not_a_bracket_in_the_proteins_name(name, organism, genus):
    patterns = grouping.PATTERNS["Organism in brackets"], grouping.PATTERNS["Genus in brackets"]
    assert [grouping.labels_by_pattern([name], each) for each in patterns] == [[organism], [genus]]
