"""ASJP, LingPy and Dyen-Kruskal-Black files."""

import pytest

from clansqt.core.errors import UserError
from clansqt.workflows.opening import open_document
from tests.formats.linguistic.samples import ASJP_TABLE, ASJP_TEXT, DYEN, LINGPY, cells, columns, read, written


@pytest.mark.parametrize("text", [ASJP_TEXT, ASJP_TABLE], ids=["text", "table"])
def test_asjp(tmp_path, text):
    lists = read(written(tmp_path, {"lists.txt": text})).content
    assert len(lists.meanings) == 40
    assert cells(lists, lists.forms) == {
        "ENGLISH": {"I": ["Ei"], "you": ["yu"], "mountain": ["maunt3n", "hil"]},
        "GOTHIC": {"I": ["ik"], "you": ["8u"]},
        "PROTO_SLAVIC": {"I": ["azu"], "you": ['t"3']},
    }
    assert lists.forms.texts[lists.forms.loan].tolist() == ["maunt3n"]
    described = columns(lists)
    assert described["Genus"] == ["GERMANIC", "GERMANIC", "SLAVIC"]
    assert described["Ethnologue 3"] == ["West (Germanic)", "East (Germanic)", "West (Slavic)"]
    assert described["Longitude"] == ["0", "", "25.5"]
    assert described["Speakers"] == ["339370920", "", ""]
    assert described["Extinct"] == ["no", "yes", ""]
    assert described["ISO code"] == ["eng", "got", ""]
    assert described["kind"] == ["attested", "attested", "reconstructed"]


def test_asjp_lists_typed_without_the_preamble_and_with_spaces(tmp_path):
    text = "MINE{A.B|}\n1 52.5 -3 100\n1 I Ei //\n2. you  yu\nYOURS{A.C|}\n1 I ik\n"
    lists = read(written(tmp_path, {"lists.txt": text})).content
    assert cells(lists, lists.forms) == {"MINE": {"I": ["Ei"], "you": ["yu"]}, "YOURS": {"I": ["ik"]}}
    assert columns(lists)["Longitude"] == ["-3", ""]


def test_lingpy(tmp_path):
    lists = read(written(tmp_path, {"words.qlc": LINGPY})).content
    assert lists.measures[0] == "cognates"
    assert cells(lists, lists.forms)["German"] == {"tongue": ["t͡sʊŋə"], "mountain": ["bɛrk"], "dog": ["hʊnt"]}
    assert cells(lists, lists.judgements)["German"] == {"tongue": ["1"], "mountain": ["2"]}
    assert lists.judgements.texts[lists.judgements.loan].tolist() == ["-3"]
    assert columns(lists) == {"FAMILY": ["Germanic", "Germanic", "Romance"]}


def test_a_lingpy_list_saved_as_csv_reads_the_same(tmp_path):
    rows = LINGPY[LINGPY.index("ID") :].replace("\t", ";")
    lists, again = (read(written(tmp_path, files)).content for files in ({"a.qlc": LINGPY}, {"b.csv": rows}))
    assert cells(again, again.forms) == cells(lists, lists.forms)
    assert cells(again, again.judgements) == cells(lists, lists.judgements)


def test_a_negative_cognate_id_marks_the_form_as_a_loan_too(tmp_path):
    lists = read(written(tmp_path, {"words.qlc": LINGPY})).content
    assert lists.forms.texts[lists.forms.loan].tolist() == ["maʊntɪn"]


def test_dyen_links_join_two_classes_but_no_chain(tmp_path):
    document = open_document(written(tmp_path, {"iedata.txt": DYEN}))
    assert document.names == ("French", "German ST", "English ST")
    assert document.pairs.condensed().tolist() == pytest.approx([2 / 2, 1 / 2, 1 / 3])
    assert document.attribute("Branch").texts() == ["Romance", "Germanic", "Germanic"]


@pytest.mark.parametrize(
    ("text", "old", "new", "line", "message"),
    [
        (ASJP_TEXT, "GOTHIC{IE.GERMANIC|Indo-European,Germanic,East", "GOTHIC", 15, "Expected a list's NAME"),
        (ASJP_TEXT, "2 you\t8u", "1 you\t8u", 18, "Item 1 comes twice in GOTHIC"),
        (ASJP_TABLE, "\tXXX\tXXX\nPROTO", "\nPROTO", 3, "12 cells"),
        (LINGPY, "\tt ʌ ŋ\t1", "\tt ʌ ŋ\t1\t2", 6, "7 cells"),
        (LINGPY, "3\tFrench", "3\t", 7, "no language"),
        (DYEN, "b                      002\n  001", "b two\n  001", 7, "Expected an a, b or c line"),
    ],
)
def test_errors_name_the_line(tmp_path, text, old, new, line, message):
    path = written(tmp_path, {"data.txt": text.replace(old, new)})
    with pytest.raises(UserError, match=message) as caught:
        read(path)
    assert (caught.value.path, caught.value.line) == (path, line)
