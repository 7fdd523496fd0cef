import gzip
import lzma

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.formats.clans import edge_lines
from clansqt.formats.files import InputFile
from clansqt.model.pairs import Kind
from clansqt.workflows.opening import open_document
from tests.formats.clans.maps import PLAIN, assert_same, read_text, reopened, rows_of

PAIRS = "<hsp>\n0 1:1e-100\n1 2:1e-50\n</hsp>\n"
NAMED = PLAIN.replace(">a", ">Müller’s café")


@pytest.fixture(params=["small", "large"])
def any_size(request, monkeypatch):
    """Large maps take the compiled way."""
    if request.param == "large":
        monkeypatch.setattr(edge_lines, "WORTH_COMPILING", 0)


def test_a_plain_map(tmp_path):
    reading = read_text(tmp_path, PLAIN)
    document = reading.content
    assert (document.names, document.sequences) == (("a", "b", "c"), ("MKV", "MRV", ""))
    assert (document.pairs.kind, rows_of(document.pairs)) == (Kind.EVALUE, [(0, 1, 1e-100), (1, 2, 1e-50)])
    assert document.positions.tolist() == [[0, 0, 0], [1, 0, 0], [0, 1, 0.5]]
    (group,) = document.groups.groups
    assert (group.name, group.rows.tolist(), group.look.shape, group.look.colour) == (
        "first",
        [0, 1],
        3,
        (255, 0, 0, 255),
    )
    assert (document.rule.cutoff, reading.notes, reading.set_aside) == (1e-4, (), ())


@pytest.mark.parametrize(
    "content",
    [
        NAMED.replace("\n", "\r\n"),
        NAMED.replace("\n", "\r"),
        NAMED.replace("\n", " \t\n"),
        NAMED.replace("\n", "\n\n"),
        NAMED.replace("\n", "\n# a comment\n"),
        NAMED.replace("\n", "\n  "),
        NAMED.rstrip(),
        "\n# made by a script\n" + NAMED,
        NAMED.encode("utf-8-sig"),
        NAMED.encode("utf-16"),
        NAMED.encode("cp1252"),
        gzip.compress(NAMED.encode()),
        lzma.compress(NAMED.encode()),
        NAMED.replace("hsp>", "HSP>").replace("pval=", "PVAL = "),
        NAMED.replace("MKV", "M\nKV"),
        NAMED.replace(">c\n\n", ">c\n"),
        NAMED.replace("0 1:", "0\t1: ").replace("1e-50", "1.0E-050"),
        NAMED.replace("255;0;0;255", "255;0;0").replace("0;1;\n", "1;0\n").replace("size=8", "size=8.0"),
        NAMED.replace(PAIRS, "").replace("<param>", PAIRS + "<param>"),
        NAMED.replace("0 0.0 0.0 0.0\n", "").replace("</pos>", "0 0 0 0\n</pos>"),
    ],
    ids=range(20),
)
def test_files_as_people_save_them_give_the_same_map(tmp_path, any_size, content):
    expected = read_text(tmp_path, NAMED).content
    assert read_text(tmp_path, content).notes == ()
    assert_same(open_document(tmp_path / "map.clans"), expected)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("size", [4, 7, 16])
def test_it_does_not_matter_where_chunks_end(tmp_path, monkeypatch, ending, size):
    expected = read_text(tmp_path, NAMED).content
    chunks = InputFile.chunks
    monkeypatch.setattr(InputFile, "chunks", lambda file, _=0: chunks(file, size))
    assert_same(read_text(tmp_path, NAMED.replace("\n", ending)).content, expected)
    with pytest.raises(UserError, match="line 28: "):
        read_text(tmp_path, NAMED.replace("1e-50", "x").replace("\n", ending))


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("1 2:", "1 3:", 28, "no item 3. They are numbered from 0 to 2"),
        ("1 2:", "1 99999999999:", 28, "no item 99999999999"),
        ("1 2:", "-1 2:", 28, "not two item numbers"),
        ("1 2:", "1.5 2:", 28, "not two item numbers"),
        ("1 2:1e-50", "1 2", 28, "not two item numbers"),
        ("1e-50", "NaN", 28, "not a finite number"),
        ("1e-50", "1e999", 28, "not a finite number"),
        ("1e-50", "0,5", 28, "decimal comma"),
        ("1e-50", "1_0", 28, "not a finite number"),
        ("1e-50", "-1", 28, "cannot be negative"),
        ("1e-50", "1\0", 28, "binary data"),
        ("50\n</hsp>\n", "5", 28, "breaks off inside <hsp>"),
        ("1 1.0 0.0 0.0", "1 nan 0 0", 23, "not a finite number"),
        ("1 1.0 0.0 0.0", "1 1.0 0.0", 23, "its x, y and z"),
        ("1 1.0 0.0 0.0", "7 1.0 0.0 0.0", 23, "no item 7"),
        ("1 1.0 0.0 0.0\n", "", 23, "no line for item 1"),
        ("255;0;0;255", "256;0;0", 18, "not a colour"),
        ("0;1;\n", "0;x;\n", 19, "not a list of item numbers"),
        ("name=first\n", "", 18, "belong to no group"),
        (">b", ">", 8, "no name"),
        (">b\n", "", 1, "announces 3 items but names 2"),
        ("</seq>\n", "", 12, "<seq> block has not been closed"),
        ("<pos>\n", "", 24, "no <pos> began"),
        ("pval=1e-4", "pval=strict", 3, "not a finite number"),
        ("sequences=3", "sequences=many", 1, "number of items"),
        ("sequences=3", "sequences=4000000000", 1, "more than the limit"),
        ("</hsp>\n", "</hsp>\n" + PLAIN, 30, "second map"),
    ],
)
def test_errors_name_the_line(tmp_path, any_size, old, new, line, words):
    with pytest.raises(UserError, match=words) as caught:
        read_text(tmp_path, PLAIN.replace(old, new))
    assert (caught.value.path.name, caught.value.line) == ("map.clans", line)


def test_a_file_cut_anywhere_is_refused_or_remarked_on(tmp_path):
    for length in range(len(PLAIN) - 1):
        try:
            assert read_text(tmp_path, PLAIN[:length]).notes, length
        except UserError as error:
            assert error.path


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("</hsp>\n", "", "ends without </hsp>"),
        ("0;1;\n", "0;1;9;\n", "were left out"),
        ("sequences=3", "sequences=5", "announces 5 items"),
        ("pval=1e-4", "pval=1e-4\nattvalpow=99", "cannot be 99"),
        ("<pos>", "stray\n<pos>", "outside the blocks"),
    ],
)
def test_what_the_other_programs_put_up_with_gets_a_remark(tmp_path, old, new, words):
    reading = read_text(tmp_path, PLAIN.replace(old, new))
    assert words in reading.notes[0].text
    assert reading.content.pairs.count == 2


def test_scores_directions_repeats_and_self_pairs_are_kept(tmp_path, any_size):
    text = PLAIN.replace("pval=1e-4", "usescval=true").replace(PAIRS, "<hsp>\n0 1:2 3\n1 0:-4\n2 2:9\n0 1:1\n</hsp>\n")
    pairs = reopened(read_text(tmp_path, text).content, tmp_path).pairs
    assert pairs.kind is Kind.SCORE
    assert rows_of(pairs) == [(0, 1, 2), (0, 1, 3), (1, 0, -4), (2, 2, 9), (0, 1, 1)]


def test_negative_and_large_attractions_are_kept(tmp_path, any_size):
    document = read_text(tmp_path, PLAIN.replace(PAIRS, "<att>\n0 1 -0.5\n2  1 1.5e+00\n</att>\n")).content
    assert rows_of(reopened(document, tmp_path).pairs) == [(0, 1, -0.5), (2, 1, 1.5)]


def test_the_later_of_two_blocks_of_pairs_wins(tmp_path):
    reading = read_text(tmp_path, PLAIN + "<att>\n0 2 0.5\n</att>\n")
    assert rows_of(reading.content.pairs) == [(0, 2, 0.5)]
    assert "<hsp>" in reading.set_aside[0]


def test_a_matrix_block_gives_the_mean_of_two_cells(tmp_path):
    pairs = read_text(tmp_path, PLAIN.replace(PAIRS, "<mtx>\n0;1;0;\n0.5;0;-1;\n0;0;0;\n</mtx>\n")).content.pairs
    np.testing.assert_array_equal(pairs.condensed(), [0.75, np.nan, -0.5])


def test_javas_matrix_file_is_divided_by_its_largest_value(tmp_path):
    reading = read_text(tmp_path, "sequences=3\n<seqs>\n>a\n>b\n>c\n</seqs>\n<mtx>\n0 4 1\n4 0 -2\n1 -2 0\n</mtx>\n")
    assert reading.content.pairs.merged.tolist() == [1, 0.25, -0.5]
    assert not reading.is_session


def test_clans2s_categories_features_and_taxonomy_survive(tmp_path):
    text = PLAIN.replace("name=first", "category=Mine\ntext_size=12\nname=first\nis_italic=True").replace(
        "</seqgroups>",
        "category=Other\nname=second\nnumbers=2\n</seqgroups>\n"
        "<seqparams>\nparam=Mass\nmin_color=0;0;0;255\nmax_color=1;2;3;255\nmax_val=9\nvalues=1 2.5 NA\n</seqparams>\n"
        "<taxonomy>\ntax_level=Domain\nname=Archaea\nnumbers=0;2;\nname=Not assigned\nnumbers=1;\n</taxonomy>",
    )
    document = reopened(read_text(tmp_path, text).content, tmp_path)
    assert [each.name for each in document.group_sets] == ["Mine", "Other", "Taxonomy - Domain"]
    assert document.groups.foreign == {"text_size": "12"}
    assert document.groups.groups[0].look.italic
    assert document.attribute("Mass").texts() == ["1", "2.5", ""]
    assert document.attribute("Mass").gradient.high == 9
    assert document.attribute("Domain").texts() == ["Archaea", "", "Archaea"]


def test_microarray_blocks_are_passed_on_and_unknown_things_kept(tmp_path):
    blocks = "<function>\nmap.txt';'NONE\n</function>\n<affyfiles>\n<\nname=heat\nreplicate=a.txt';'\n>\n</affyfiles>\n"
    text = PLAIN.replace("<seq>", blocks + "<extra>\nmine\n</extra>\n<seq>").replace("pval", "own=a=b\npval")
    document = reopened(read_text(tmp_path, text).content, tmp_path)
    saved = (tmp_path / "saved.clans").read_text()
    assert blocks in saved
    assert "\n<extra>" not in saved and "\nown=" not in saved
    assert (document.foreign["<extra>"], document.foreign["own"]) == ("mine", "a=b")


@pytest.mark.parametrize(
    ("old", "new", "laid_out"),
    [("", "", False), ("pval", "rounds_done=5\npval", True), ("1 1.0", "1 1.5", True), ("pos>", "other>", False)],
)
def test_a_random_start_is_told_from_a_layout(tmp_path, old, new, laid_out):
    assert read_text(tmp_path, PLAIN.replace(old, new)).content.laid_out is laid_out


@pytest.mark.parametrize(("pval", "edges"), [("1.0", 3), ("0.5", 2)])
def test_javas_cutoff_for_an_imported_matrix_keeps_all_edges(tmp_path, pval, edges):
    text = PLAIN.replace(PAIRS, "<att>\n0 1 1.0\n0 2 0.6\n1 2 0.2\n</att>\n").replace("pval=1e-4", f"pval={pval}")
    assert len(read_text(tmp_path, text).content.edges) == edges


def test_a_few_lines_cannot_claim_endless_columns(tmp_path):
    with pytest.raises(UserError, match="limit of 50 ranks"):
        read_text(tmp_path, PLAIN + "<taxonomy>\n" + "tax_level=a\n" * 51 + "</taxonomy>\n")
