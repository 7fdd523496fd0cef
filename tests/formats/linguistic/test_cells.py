"""What the cells of a typed word list may hold."""

import pytest

from clansqt.workflows.opening import open_document
from tests.formats.linguistic.samples import cells, read, written
from tests.measures.making import lists_of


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
        ("?, hund", ["hund"]),
        ("na", ["na"]),
        ("con chó", ["con chó"]),
        *((gap, []) for gap in ("", " ? ", "-", "–", "NA", "n/a", "#N/A", "XXX")),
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
