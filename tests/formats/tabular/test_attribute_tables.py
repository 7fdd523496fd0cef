import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, PairMatrix
from clansqt.workflows.attributes import attach_table
from tests.support.typed_files import ENCODINGS, written

NAMES = ("Võro", "Old Norse", "NA")
CLEAN = "Name,Family,Latitude\nNA,Isolate,\nVõro,Uralic,57.8\nOld Norse,Germanic,-6.25\n"


def attached(folder, content, names=NAMES, name="about.csv"):
    pairs = PairMatrix(len(names), Kind.DISTANCE, np.ones(len(names) * (len(names) - 1) // 2))
    return attach_table(Document(names, pairs), written(folder, name, content))


TABLES = {
    **{name: encode(CLEAN) for name, encode in ENCODINGS.items()},
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "title": "Languages of the survey, 2019\n\n" + CLEAN,
    "other case and underscores": CLEAN.replace("Old Norse", " old_norse "),
    "decomposed letters": CLEAN.replace("õ", "o\u0303"),
    "file names": CLEAN.replace("Võro", "texts/Võro.txt.gz").replace("Norse", "Norse.txt"),
    "names last": "Family,Latitude,Name\nIsolate,NA,NA\nUralic,57.8,Võro\nGermanic,-6.25,Old Norse\n",
    "R": "Family\tLatitude\n" + CLEAN.partition("\n")[2].replace(",", "\t"),
    "a row twice": CLEAN + "Võro,Uralic,57.8\n",
}


@pytest.mark.parametrize("form", TABLES)
def test_columns_become_attributes(tmp_path, form):
    document, notes = attached(tmp_path, TABLES[form])
    assert document.attribute("Family").texts() == ["Uralic", "Germanic", "Isolate"]
    np.testing.assert_array_equal(document.attribute("Latitude").values, [57.8, -6.25, np.nan])
    assert not notes


def test_the_sheet_that_names_the_items_is_taken(tmp_path):
    sheets = {"Log": [["Day", "Task"], [1, "travel"]], "About": [["Name", "Code"], ["Võro", "007"], ["NA", "12"]]}
    assert attached(tmp_path, sheets, name="about.xlsx")[0].attribute("Code").texts() == ["007", "", "12"]


def test_thousands_follow_the_tables_decimal_mark(tmp_path):
    document, _ = attached(tmp_path, "Name;Latitude;Speakers\nVõro;57,8;87.000\nNA;1,5;1.200\n")
    assert document.attribute("Speakers").texts() == ["87000", "", "1200"]


def test_names_that_do_not_match_are_reported_both_ways(tmp_path):
    _, notes = attached(tmp_path, CLEAN.replace("Old Norse", "Old Irish"))
    assert [note.items for note in notes] == [("Old Norse",), ("Old Irish",)]


@pytest.mark.parametrize("first", ["Võro", "Manx"])
def test_a_table_without_a_header_keeps_its_first_row(tmp_path, first):
    document, _ = attached(tmp_path, f"{first}\tA\nOld Norse\tB\nNA\tA\nVõro\tA\n")
    assert document.attributes[0].texts() == ["A", "B", "A"]


def test_proteins_go_by_their_accession(tmp_path):
    names = ("sp|P12345|CRBN_HUMAN Protein cereblon", "WP_0001.1 yippee [E. coli]", "WP_0002.1 other")
    document, _ = attached(tmp_path, "Entry,Clade\nP12345,A\nWP_0001.1,B\nWP_0002,C\n", names)
    assert document.attribute("Clade").texts() == ["A", "B", "C"]


def test_the_row_numbers_of_clans_2(tmp_path):
    document, _ = attached(tmp_path, "Sequence_ID\tSize\n0\t5\n2\t7\n1\t6\n")
    assert document.attribute("Size").values.tolist() == [5, 6, 7]


def test_namesakes_take_their_rows_in_turn(tmp_path):
    document, _ = attached(tmp_path, "Name,Area\nAri,Ethiopia\nBo,Laos\nAri,Papua\n", ("Ari", "Ari", "Bo"))
    assert document.attribute("Area").texts() == ["Ethiopia", "Papua", "Laos"]


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (CLEAN + "Võro,Finnic,57.8\n", 5, "also on line 3"),
        (CLEAN + "Manx,Celtic\n", 5, "2 cells"),
        ("Name,Family\nManx,Celtic\n", None, "items' names"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", None, "no table"),
    ],
)
def test_faults(tmp_path, content, line, words):
    with pytest.raises(UserError, match=words) as caught:
        attached(tmp_path, content)
    assert caught.value.line == line


@pytest.mark.parametrize("table", ["groups_by_seq_index", "groups_by_seq_name", "numeric_params_by_seq_name"])
def test_the_tables_of_clans_2(data, table):
    from clansqt.workflows.opening import open_document

    document = open_document(data / "clans/Cereblon_829_seq_legacy.clans")
    document, notes = attach_table(document, data / f"clans/Cereblon_829_seq_{table}.txt")
    assert not notes
    assert sum(map(bool, document.attributes[0].texts())) > 400
