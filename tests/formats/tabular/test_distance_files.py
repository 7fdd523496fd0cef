"""PHYLIP, NEXUS and Java CLANS's matrix file."""

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.formats.questions import Question
from clansqt.model.pairs import Kind
from clansqt.workflows.opening import open_document
from tests.support.typed_files import ENCODINGS, notes_of, opened

ABC = ("a", "b", "c")
SQUARE = "a 0 0.2 0.3\nb 0.2 0 0.4\nc 0.3 0.4 0\n"


def nexus(form, matrix, taxa="a b c"):
    block = f"BEGIN TAXA;\nDIMENSIONS NTAX=3;\nTAXLABELS {taxa};\nEND;\n" if taxa else ""
    return f"#NEXUS\n{block}begin distances;\n{form}\nmatrix\n{matrix};\nend;\n"


FILES = {
    "square": ("3\n" + SQUARE, ABC),
    "padded": ("\n    3\n\n" + SQUARE.replace(" ", "\t ") + "\n\n", ABC),
    "both dimensions": ("3 3\n" + SQUARE, ABC),
    "lower": ("3\na\nb 0.2\nc 0.3 0.4\n", ABC),
    "lower with diagonal": ("3\na 0\nb 0.2 0\nc 0.3 0.4 0\n", ABC),
    "upper": ("3\na 0.2 0.3\nb 0.4\nc\n", ABC),
    "wrapped": ("3\na 0 0.2\n 0.3\nb 0.2 0\n 0.4\nc 0.3 0.4\n 0\n", ABC),
    "wrapped at the margin": ("3\na 0 0.2\n0.3\nb 0.2 0\n0.4\nc 0.3 0.4\n0\n", ABC),
    "decimal commas": ("3\n" + SQUARE.replace(".", ","), ABC),
    "ten columns": (
        "3\nOld Norse 0.0 0.2 0.3\nPop 1     0.2 0.0 0.4\nMacaque_ja0.3 0.4 0.0\n",
        ("Old Norse", "Pop 1", "Macaque_ja"),
    ),
    "numbered populations": ("3\nPop 1\nPop 2      0.2\nPop 3      0.3 0.4\n", ("Pop 1", "Pop 2", "Pop 3")),
    "long names with spaces": (
        "3\nOld Church Slavonic 0 0.2 0.3\nVõro 0.2 0 0.4\nNA 0.3 0.4 0\n",
        ("Old Church Slavonic", "Võro", "NA"),
    ),
    "numbers as names": ("3\n10 0 0.2 0.3\n20 0.2 0 0.4\n30 0.3 0.4 0\n", ("10", "20", "30")),
    "tabs between names with spaces": (
        "3\nPop 1\t0\t0.2\t0.3\nPop 2\t0.2\t0\t0.4\nPop 3\t0.3\t0.4\t0\n",
        ("Pop 1", "Pop 2", "Pop 3"),
    ),
    "NEXUS default": (nexus("", "a 0\nb 0.2 0\nc 0.3 0.4 0\n"), ABC),
    "NEXUS both": (nexus("format triangle=both labels=left diagonal;", SQUARE), ABC),
    "NEXUS upper": (nexus("Format Triangle = Upper NoDiagonal;", "a 0.2 0.3\nb 0.4\nc\n"), ABC),
    "NEXUS no labels": (nexus("format nolabels;", "0\n0.2 0\n0.3 0.4 0\n"), ABC),
    "NEXUS no labels or diagonal": (nexus("format labels=no nodiagonal;", "0.2\n0.3 0.4\n"), ABC),
    "NEXUS no diagonal, in two words": (nexus("format labels no diagonal;", "a\nb 0.2\nc 0.3 0.4\n"), ABC),
    "NEXUS on one line": (nexus("", "a 0 b 0.2 0 c 0.3 0.4 0"), ABC),
    "NEXUS interleaved": (nexus("format interleave;", "a 0\nb 0.2 0\nc 0.3 0.4\n\nc 0\n"), ABC),
    "NEXUS without taxa": (nexus("dimensions ntax=3; format triangle=both;", SQUARE, None), ABC),
    "NEXUS comments and quotes": (
        nexus("[a [nested] one]", "[1] 'O''odham; [x]' 0\n[2] Hawai'i 0.2 [!] 0\n'c d' 0.3 0.4 0\n", None),
        ("O'odham; [x]", "Hawai'i", "c d"),
    ),
}


@pytest.mark.parametrize("form", FILES)
def test_forms(tmp_path, form):
    text, names = FILES[form]
    document = opened(tmp_path, text, "outfile")
    assert (document.names, document.pairs.kind) == (names, Kind.DISTANCE)
    assert document.pairs.condensed().tolist() == [0.2, 0.3, 0.4]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["3\n" + SQUARE, nexus("format triangle=both;", SQUARE, None)])
def test_encodings_and_line_ends(tmp_path, text, encoding):
    document = opened(tmp_path, ENCODINGS[encoding](text.replace("\nb ", "\nVõro ")), "outfile")
    assert document.names == ("a", "Võro", "c")
    assert document.pairs.condensed().tolist() == [0.2, 0.3, 0.4]


@pytest.mark.parametrize(
    "text",
    [
        "3\n" + SQUARE.replace("0.3", "-1.0"),
        "3\n" + SQUARE.replace("0.3", "?"),
        nexus("format triangle=both missing=x;", SQUARE.replace("0.3", "x")),
    ],
)
def test_missing_distances(tmp_path, text):
    np.testing.assert_array_equal(opened(tmp_path, text, "outfile").pairs.condensed(), [0.2, np.nan, 0.4])


def test_percent_identities_in_phylip_form_are_not_taken_for_distances(tmp_path):
    with pytest.raises(Question, match="--values"):
        opened(tmp_path, "3\na 100 20 30\nb 20 100 40\nc 30 40 100\n", "identity.mat")


def test_several_matrices_in_one_file_are_refused(tmp_path):
    with pytest.raises(UserError, match="more than one matrix") as caught:
        opened(tmp_path, f"3\n{SQUARE}3\n{SQUARE}", "outfile")
    assert caught.value.line == 5


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("4\n" + SQUARE, 1, "announces 4"),
        ("999999999999\n" + SQUARE, 1, "announces"),
        ("3\n" + SQUARE.replace("b 0.2 ", "b "), 3, "2 values"),
        ("3\n" + SQUARE.replace("0 0.4", "0 far"), 3, "“far” is not a number"),
        (nexus("", "a 0\nb 0.2\nc 0.3 0.4 0\n"), 10, "1 value"),
        (nexus("", "a 0\nb far 0\nc 0.3 0.4 0\n"), 10, "“far” is not a number"),
        (nexus("", "a 0\nx 0.2 0\nc 0.3 0.4 0\n"), 10, "“x” is not among"),
        (nexus("", "a 0\na 0.2 0\nc 0.3 0.4 0\n"), 10, "second row"),
        (nexus("", "a 0\nb 0.2 0\n"), 8, "2 rows"),
        (nexus("format triangle=left;", SQUARE), 7, "TRIANGLE"),
        (nexus("[open", SQUARE), 7, "never ends"),
        (nexus("", SQUARE).partition("0.4")[0], 8, "cut short"),
    ],
)
def test_faults_are_named_with_their_line(tmp_path, text, line, words):
    with pytest.raises(UserError, match=words) as caught:
        opened(tmp_path, text, "outfile")
    assert caught.value.line == line


def test_the_matrix_file_of_java_clans(tmp_path):
    text = "sequences=3\n<seqs>\n>a\n>b\n>c\n</seqs>\n<mtx>\n0 2 -1\n2 0 4\n-1 4 0\n</mtx>\n"
    document = opened(tmp_path, text, "matrix.txt")
    assert (document.names, document.pairs.kind) == (ABC, Kind.ATTRACTION)
    assert document.pairs.condensed().tolist() == [0.5, -0.25, 1]


@pytest.mark.parametrize(
    ("name", "size", "first", "value"),
    [
        ("primates_lower.phy", 14, "Mouse", 1.7043),
        ("saitou_nei1987.nex", 8, "t1", 7),
    ],
)
def test_published_matrices(data, name, size, first, value):
    document = open_document(data / "matrices" / name)
    assert (document.size, document.pairs.count) == (size, size * (size - 1) // 2)
    assert (document.names[0], document.pairs.value(0, 1)) == (first, value)
    assert not notes_of(document)
