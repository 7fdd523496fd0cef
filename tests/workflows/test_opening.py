import zipfile

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.core.progress import Cancelled, watched
from clansqt.formats.questions import Question
from clansqt.model.attributes import Attribute
from clansqt.model.pairs import Kind
from clansqt.model.recipe import ReadOptions
from clansqt.workflows.arrays import from_matrix, from_pairs
from clansqt.workflows.attributes import informative_column, with_column
from clansqt.workflows.evidence import evidence
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
from tests.support.typed_files import COGNATES, TRIANGLE, WORDS, notes_of, opened, written

MATRIX = ",a,b,c,d\na,0\nb,1,0\nc,4,4,0\nd,4,4,1,0\n"
ABOUT = "Name,Clade\na,X\nb,X\nc,Y\nd,Y\n"
SENTENCES = ("The cat sat on the mat. ", "De kat zat op de mat. ", "Il gatto sedeva sul tappeto. ")


def members(document):
    return {group.name: [document.names[row] for row in group.rows] for group in document.groups.groups}


def test_raw_data_opens_grouped_flat_and_cut(tmp_path):
    document = opened(tmp_path, COGNATES)
    assert members(document) == {
        "Germanic": ["English", "German", "Dutch"],
        "Romance": ["French", "Italian", "Spanish"],
    }
    assert document.forces.dims == 2
    assert document.rule.cutoff is not None


def test_filters(tmp_path):
    assert opened(tmp_path, COGNATES, where={" family": "romance"}).names == ("French", "Italian", "Spanish")
    assert opened(tmp_path, COGNATES, where=[("name", "Dutch"), ("name", "French")]).names == ("Dutch", "French")
    described = opened(tmp_path, MATRIX, attributes=written(tmp_path, "about.csv", ABOUT), where={"Clade": "Y"})
    assert (described.names, described.pairs.value(0, 1)) == (("c", "d"), 1)


def test_filtering_a_saved_map_loses_nothing(tmp_path):
    save(opened(tmp_path, COGNATES), tmp_path / "map.clans")
    document = open_document(tmp_path / "map.clans", where={"Family": "Romance"})
    assert (document.size, document.rows.tolist()) == (6, [3, 4, 5])


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({"where": {"Family": "Celtic"}}, "Its values: Germanic, Romance"),
        ({"where": {"Area": "x"}}, "The columns are: name, Family"),
        ({"where": {"Family": "Romance", "name": "Dutch"}}, "all the filters"),
        ({"where": {"name": "Dutch"}}, "Fewer than two"),
        ({"group_by": "Area"}, "no column “Area”"),
        ({"measure": "digrams"}, "does not fit"),
        ({"measure": "guess"}, "no measure"),
        ({"top": 3}, "no option"),
        ({"values": "distance"}, "Leave out --values"),
        ({"values": "far"}, "must be one of"),
    ],
)
def test_choices_that_cannot_apply(tmp_path, choices, words):
    with pytest.raises(UserError, match=words):
        opened(tmp_path, COGNATES, **choices)


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"", "empty"), (b"\xef\xbb\xbf\r\n", "empty"), (bytes(range(256)), "binary"), (b"{}", "not recognised")],
)
def test_files_without_data(tmp_path, content, words):
    with pytest.raises(UserError, match=words) as caught:
        opened(tmp_path, content, "input")
    assert caught.value.path.name == "input"


def test_a_table_beside_the_data_describes_it(tmp_path):
    for name, text in {"m.csv": MATRIX, "about.csv": ABOUT, "README.txt": "Hello.", ".hidden": MATRIX}.items():
        written(tmp_path, name, text)
    assert members(open_document(tmp_path)) == {"X": ["a", "b"], "Y": ["c", "d"]}


def test_a_table_with_many_columns_still_describes_a_matrix(tmp_path):
    about = "Name,Host,Habitat,Stain\na,cow,gut,pos\nb,cow,gut,neg\nc,pig,soil,pos\nd,pig,soil,neg\n"
    document = open_document([written(tmp_path, "m.csv", MATRIX), written(tmp_path, "metadata.csv", about)])
    assert members(document) == {"cow": ["a", "b"], "pig": ["c", "d"]}


def test_a_zip_opens_as_a_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.writestr("data/m.csv", MATRIX)
        archive.writestr("data/about.csv", ABOUT)
    assert members(open_document(tmp_path / "data.zip")) == {"X": ["a", "b"], "Y": ["c", "d"]}


def test_among_several_data_sets_the_user_chooses(tmp_path):
    for name, text in {"m.csv": MATRIX, "cognates.csv": COGNATES, "about.csv": ABOUT}.items():
        written(tmp_path, name, text)
    with pytest.raises(Question, match="--data-set") as caught:
        open_document(tmp_path)
    assert list(caught.value.answers) == ["cognates.csv", "m.csv"]
    assert list(members(open_document(tmp_path, reading=ReadOptions(data_set="m.csv")))) == ["X", "Y"]
    assert "match no item" not in notes_of(open_document(tmp_path, reading=ReadOptions(data_set="cognates.csv")))


@pytest.mark.parametrize(("count", "listing"), [(3, "groups.csv"), (90, "groups.tsv"), (90, "groups.txt")])
def test_a_table_that_lists_the_texts_becomes_their_attributes(tmp_path, count, listing):
    for row in range(count):
        written(tmp_path, f"text{row:02}.txt", SENTENCES[row % 3] * 20)
    rows = ["file\tlanguage\tgenre\tera\tscript", *(f"text{row:02}.txt\tL{row % 3}\ta\tb\tc" for row in range(count))]
    written(tmp_path, listing, "\n".join(rows).replace("\t", "," if "csv" in listing else "\t"))
    document = open_document(tmp_path)
    assert (document.size, document.names[2], document.attribute("language").text(2)) == (count, "text02", "L2")


def test_cancel_stops_reading(tmp_path):
    def cancel(stage, share):
        raise Cancelled

    with pytest.raises(Cancelled), watched(cancel):
        opened(tmp_path, MATRIX)


def column(name, labels):
    return Attribute.of_texts(name, labels)


def test_the_coarsest_level_that_says_much_is_grouped_by():
    levels = [column("Family", "a" * 12), column("Clade", "aaabbbcccddd"), column("Clade 2", "aaabbbcccdde")]
    assert informative_column([column("Source", "aabbccddeeff"), *levels, column("Genus", "abcdefghijkl")]) == "Clade"
    assert informative_column([column("Family", "a" * 11 + "b"), column("Genus", "aaaabbbbcccc")]) == "Genus"
    assert informative_column([Attribute("cluster", np.array([1.0, 1, 2, 2]))]) == "cluster"
    assert informative_column([column("Glottocode", "aabbcd"), column("Label", "abcdef")]) is None


@pytest.mark.parametrize(
    ("source", "level"), [("cognates/iecor", "Clade"), ("asjp/listss18_indo_european.txt", "Genus"), ("udhr", "branch")]
)
def test_the_groups_of_public_data(data, source, level):
    assert open_document(data / source).groups.name == level


def test_evidence_comes_from_the_source(tmp_path):
    document = opened(tmp_path, WORDS)
    assert ("hand", "hand", "hant") in [row[:3] for row in evidence(document, 0, 1).rows]
    written(tmp_path, "data.csv", WORDS.replace("German", "Saxon"))
    with pytest.raises(UserError, match="“German” is not in the source"):
        evidence(document, 0, 1)
    assert evidence(opened(tmp_path, TRIANGLE, values="distance"), 0, 1) is None


def test_proteins_need_no_source_for_their_evidence():
    protein = "MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQ"
    assert "100% identical" in evidence(from_matrix("ab", [1]).changed(sequences=(protein, protein)), 0, 1).summary


def test_arrays_give_what_a_file_gives(tmp_path):
    square = np.array([[0, 1, 4, 4], [1, 0, 4, 4], [4, 4, 0, 1], [4, 4, 1, 0]], dtype=float)
    kept, expected = square.copy(), opened(tmp_path, MATRIX)
    first, second = np.triu_indices(4, 1)
    for document in (
        from_matrix("abcd", square),
        from_matrix("abcd", [1, 4, 4, 4, 4, 1]),
        from_pairs("abcd", second, first, square[first, second], "distance"),
    ):
        assert (document.names, document.rule, document.forces) == (expected.names, expected.rule, expected.forces)
        assert document.pairs.condensed().tolist() == expected.pairs.condensed().tolist()
    np.testing.assert_array_equal(square, kept)


def test_columns_from_a_script():
    document = with_column(from_matrix("abc", [1, 2, 3]), "Mass", [np.int64(1), None, 2.5])
    document = with_column(document, "Clade", ["X", np.nan, 7])
    assert [(each.is_numeric, *each.texts()) for each in document.attributes] == [
        (True, "1", "", "2.5"),
        (False, "X", "", "7"),
    ]
    with pytest.raises(UserError, match="2 values"):
        with_column(document, "Mass", [1, 2])


def test_arrays_get_notes():
    assert "asymmetric" in notes_of(from_matrix("ab", [[0, 1], [3, 0]]))
    document = from_pairs("aab", [0, 1], [1, 2], [1e-9, np.nan])
    assert (document.pairs.kind, document.pairs.count, len(document.notes)) == (Kind.EVALUE, 1, 2)


@pytest.mark.parametrize(
    "make",
    [
        lambda: from_matrix("abc", np.zeros((3, 2))),
        lambda: from_matrix("ab", [[0, "far"], [1, 0]]),
        lambda: from_matrix("ab", [np.nan]),
        lambda: from_matrix("", []),
        lambda: from_matrix("ab", [1], "far"),
        lambda: from_pairs("ab", [0], [2], [1]),
        lambda: from_pairs("ab", [-1], [1], [1]),
        lambda: from_pairs("ab", [0.5], [1], [1]),
        lambda: from_pairs("ab", [0, 1], [1], [1]),
        lambda: from_pairs("ab", [0], [1], [-1]),
        lambda: from_pairs("ab", [], [], []),
    ],
)
def test_faulty_arrays(make):
    with pytest.raises(UserError):
        make()
