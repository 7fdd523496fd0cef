"""What the cells of a typed word list may hold."""

import pytest

from clansqt.workflows.opening import open_document
from tests.formats.linguistic.samples import cells, read, written
from tests.measures.making import compared, lists_of, table_of


@pytest.mark.parametrize(
    ("cell", "forms"),
    [
        ("ik, ek; eg/ic", ["ik", "ek", "eg", "ic"]),
        ("ik ~ ek", ["ik", "ek"]),
        ("kh~a", ["kh~a"]),
        ("/hʊnt/", ["hʊnt"]),
        ("hund (m., old)", ["hund"]),
        ("(to) drink", ["drink"]),
        ("han(d)", ["han(d)"]),
        ("Hund(m.)", ["Hund"]),
        ("[hʊnt], [hʊnd]", ["[hʊnt]", "[hʊnd]"]),
        ("hund [Smith 1990: 3], rakki {2}", ["hund", "rakki"]),
        ("hund ‘male dog, hound’; rakki 'puppy'", ["hund", "rakki"]),
        ("chien < Lat. canis, cabot", ["chien", "cabot"]),
        ("'ulu 'a", ["'ulu 'a"]),
        ("?, hund", ["hund"]),
        ("na", ["na"]),
        ("con chó", ["con chó"]),
        *((gap, []) for gap in ("", " ? ", "-", "–", "NA", "n/a", "#N/A", "XXX", "no data", "n.d.")),
    ],
)
def test_forms(cell, forms):
    lists = lists_of([[cell, "word"]])
    assert lists.forms.by_meaning(0).get(0, []) == forms


def test_a_column_of_segments():
    assert lists_of([["ts ʊ ŋ ə", "h ʊ n d/t", "a / b a"]]).forms.texts.tolist() == ["t͡sʊŋə", "hʊnt", "a", "ba"]


def test_two_columns_of_one_gloss_stay_two_meanings(tmp_path):
    text = "Language,bark,dog,bark\nGerman,Rinde,Hund,bellen\nDutch,schors,hond,blaffen\n"
    lists = read(written(tmp_path, {"words.csv": text})).content
    assert list(cells(lists, lists.forms)["German"].values()) == [["Rinde"], ["Hund"], ["bellen"]]


def test_in_a_wide_table_0_is_a_cognate_set_and_the_user_is_told(tmp_path):
    document = open_document(written(tmp_path, {"sets.csv": "Language,hand,foot,eye\nA,0,0,2\nB,0,1,?\n"}))
    assert document.pairs.value(0, 1) == 0.5
    assert "0 was taken as a cognate set" in document.notes[-1].text


@pytest.mark.parametrize("cell", ["1", "１", "1.0", "1?", "1 (?)", "3 1", "3+1", "3, 1", "3\n1"])
def test_spellings_of_a_cognate_set(cell):
    assert compared("cognates", lists_of(cognates=[["1", "1"], [cell, "2"]]))[1] == [0.5]


@pytest.mark.parametrize(
    "rows",
    [
        [["x", "", "", "x", "?"], ["x", "x", "", "x", "x"]],
        [["✓", "-", "", "✓", "NA"], ["✓", "✓", "-", "✓", ""]],
        [["+", "-", "–", "+", ""], ["+", "+", "-", "+", "-"]],
        [["yes", "no", "no", "1", "unknown"], ["Yes", "yes", "no", "1.0", "no"]],
    ],
    ids=["crosses", "ticks", "signs", "words"],
)
def test_absence_is_told_from_ignorance(rows):
    assert compared("features", table_of(rows))[1] == [0.25]


def test_letters_lost_by_a_spreadsheet_are_pointed_out():
    notes = compared("words", lists_of([["r?ka", "dva?"], ["ruka", "dva"]]))[2]
    assert [note.items for note in notes if "CSV UTF-8" in note.text] == [("r?ka",)]
