import gzip

import pytest

from clansqt.core.errors import UserError
from clansqt.formats.questions import Question
from clansqt.model.pairs import Kind
from clansqt.model.recipe import ReadOptions
from clansqt.workflows.opening import open_document
from tests.support.typed_files import ENCODINGS, notes_of, opened, values_of, written

NAMES = ("Võro", "Old Norse", "NA", "Dutch")
VALUES = {
    ("Old Norse", "Võro"): 0.25,
    ("NA", "Võro"): 0.5,
    ("Dutch", "Võro"): 0.75,
    ("NA", "Old Norse"): 0.125,
    ("Dutch", "Old Norse"): 0.625,
    ("Dutch", "NA"): 0.375,
}
HEADER = ",Võro,Old Norse,NA,Dutch\n"
BODY = "Võro,0,0.25,0.5,0.75\nOld Norse,0.25,0,0.125,0.625\nNA,0.5,0.125,0,0.375\nDutch,0.75,0.625,0.375,0\n"
CLEAN = HEADER + BODY
LOWER = "Võro,0\nOld Norse,0.25,0\nNA,0.5,0.125,0\nDutch,0.75,0.625,0.375,0\n"
UNLABELLED = "0,0.25,0.5,0.75\n0.25,0,0.125,0.625\n0.5,0.125,0,0.375\n0.75,0.625,0.375,0\n"
ROWS = [
    [None, *NAMES],
    ["Võro", 0, 0.25, 0.5, 0.75],
    ["Old Norse", 0.25, 0, 0.125, 0.625],
    ["NA", 0.5, 0.125, 0, 0.375],
    ["Dutch", 0.75, 0.625, 0.375, 0],
]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(text, pattern):
    return "".join(pattern.format(line) + "\n" for line in text.splitlines())


def all_quoted(text):
    return each_line(text.replace(",", '","'), '"{}"')


def quoted_names(text):
    for name in NAMES:
        text = text.replace(name, f'"{name}"')
    return text


WITH_DIAGONAL = {
    "clean": CLEAN,
    "named corner": "Language" + CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "decimal commas": GERMAN,
    "semicolons and points": CLEAN.replace(",", ";"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "quoted decimal commas": all_quoted(CLEAN).replace(".", ","),
    "Excel's separator line": "sep=;\n" + GERMAN,
    "all quoted": all_quoted(CLEAN),
    "spaces after commas": CLEAN.replace(",", ", "),
    "title": "Lexical distances\n\n" + CLEAN,
    "padded title": "Lexical distances,,,,\n,,,,\n" + CLEAN,
    "title with commas": "Table 2: distances, all lists, 2019\n" + CLEAN,
    "title with commas above semicolons": "Tabelle 2, Abstände, 2019\nQuelle: eigene Daten\n\n" + GERMAN,
    "title with as many cells": "Distances, by Smith, Jones, Miller, 2019\n\n" + CLEAN,
    "title and date": "Exported,2024-03-01\nAuthor,A. Smith\n\n" + CLEAN,
    "long preamble": "".join(f"Remark number {line}\n" for line in range(9)) + CLEAN,
    "comments": "# made by a script, version 2\n# second line\n" + CLEAN + "# end\n",
    "footnote": CLEAN + "\nSource: own fieldwork\n",
    "padded footnote": CLEAN + ",,,,\nSource: own fieldwork,,,,\n",
    "empty rows": "\n\n" + each_line(CLEAN, "{}\n,,,,"),
    "empty column on the left": each_line(CLEAN, ",{}"),
    "empty columns on the right": each_line(CLEAN, "{},,"),
    "header in capitals": HEADER.upper().replace(",", " , ") + BODY,
    "R write.csv": '""' + quoted_names(CLEAN),
    "R write.csv2": '""' + quoted_names(GERMAN),
    "R write.table": quoted_names(CLEAN[1:]).replace(",", " "),
    "R write.table with tabs": CLEAN[1:].replace(",", "\t"),
    "R's dots in the header": CLEAN.replace("Old Norse", "Old.Norse", 1),
    "R without row names": quoted_names(HEADER[1:]) + UNLABELLED,
    "pandas without index": HEADER[1:] + UNLABELLED,
    "pandas read and written again": ",Unnamed: 0"
    + HEADER
    + "".join(f"{row},{line}\n" for row, line in enumerate(BODY.splitlines())),
    "numpy's header": "# " + HEADER[1:] + UNLABELLED,
    "no header": BODY,
    "numbered columns": ",1,2,3,4\n" + BODY,
    "numbered rows and columns": ",,1,2,3,4\n"
    + "".join(f"{row},{line}\n" for row, line in enumerate(BODY.splitlines(), 1)),
    "V1 to V4": ",V1,V2,V3,V4\n" + BODY,
    "lower": HEADER + LOWER,
    "lower without header": LOWER,
    "title above a triangle without header": "Distances in brief\n" + LOWER,
    "blanks and decimal commas": quoted_names(GERMAN[1:]).replace(";", " "),
    "padded lower": HEADER + "Võro,0,,,\nOld Norse,0.25,0,,\nNA,0.5,0.125,0,\nDutch,0.75,0.625,0.375,0\n",
    "padded upper": HEADER + "Võro,0,0.25,0.5,0.75\nOld Norse,,0,0.125,0.625\nNA,,,0,0.375\nDutch,,,,0\n",
    "packed upper": HEADER + "Võro,0,0.25,0.5,0.75\nOld Norse,0,0.125,0.625\nNA,0,0.375\nDutch,0\n",
    "upper half zeros": HEADER + "Võro,0,0,0,0\nOld Norse,0.25,0,0,0\nNA,0.5,0.125,0,0\nDutch,0.75,0.625,0.375,0\n",
    "columns in another order": ",Dutch,Võro,NA,Old Norse\n"
    "Võro,0.75,0,0.5,0.25\nOld Norse,0.625,0.25,0.125,0\nNA,0.375,0.5,0,0.125\nDutch,0,0.75,0.375,0.625\n",
    "percentages": HEADER + "Võro,0%\nOld Norse,25%,0%\nNA,50%,12.5%,0%\nDutch,75%,62.5%,37.5%,0%\n",
    "exponents": CLEAN.replace("0.25", "2.5E-01").replace("0.5", ".5").replace("0.75", "+0.75"),
    "family column": "Language,Family,Võro,Old Norse,NA,Dutch\nVõro,Some,0\nOld Norse,Other,0.25,0\n"
    "NA,Some,0.5,0.125,0\nDutch,Other,0.75,0.625,0.375,0\n",
    "family column last": "".join(
        f"{line},{family}\n"
        for line, family in zip(CLEAN.splitlines(), ["Family", *["Some", "Other"] * 2], strict=True)
    ),
}
WITHOUT_DIAGONAL = {
    "empty diagonal": CLEAN.replace(",0,", ",,").replace(",0\n", ",\n"),
    "dashes": CLEAN.replace(",0,", ",-,").replace(",0\n", ",-\n"),
    "crosses": CLEAN.replace(",0,", ",x,").replace(",0\n", ",x\n"),
    "stars": CLEAN.replace(",0,", ",*,").replace(",0\n", ",*\n"),
    "lower": HEADER + "Võro\nOld Norse,0.25\nNA,0.5,0.125\nDutch,0.75,0.625,0.375\n",
    "lower without header": "Võro\nOld Norse,0.25\nNA,0.5,0.125\nDutch,0.75,0.625,0.375\n",
    "padded lower without header": "Võro,,,\nOld Norse,0.25,,\nNA,0.5,0.125,\nDutch,0.75,0.625,0.375\n",
    "printed lower": ",Võro,Old Norse,NA\nOld Norse,0.25,,\nNA,0.5,0.125,\nDutch,0.75,0.625,0.375\n",
    "printed upper": ",Old Norse,NA,Dutch\nVõro,0.25,0.5,0.75\nOld Norse,,0.125,0.625\nNA,,,0.375\n",
    "packed upper": HEADER + "Võro,0.25,0.5,0.75\nOld Norse,0.125,0.625\nNA,0.375\nDutch\n",
    "names on the diagonal": "Võro\n0.25,Old Norse\n0.5,0.125,NA\n0.75,0.625,0.375,Dutch\n",
}


def assert_is_the_matrix(document):
    assert document.names == NAMES
    assert document.pairs.kind is Kind.DISTANCE
    assert values_of(document) == VALUES


@pytest.mark.parametrize("form", WITH_DIAGONAL)
def test_a_zero_diagonal_means_distances(tmp_path, form):
    assert_is_the_matrix(opened(tmp_path, WITH_DIAGONAL[form]))


@pytest.mark.parametrize("form", WITHOUT_DIAGONAL)
def test_without_a_diagonal_the_user_says_what_the_values_are(tmp_path, form):
    with pytest.raises(Question, match="--values"):
        opened(tmp_path, WITHOUT_DIAGONAL[form])
    assert_is_the_matrix(opened(tmp_path, WITHOUT_DIAGONAL[form], values="distance"))


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", [CLEAN, "Title\n\n" + GERMAN, CLEAN.replace(",", "\t")])
def test_encodings_and_line_ends(tmp_path, text, encoding):
    assert_is_the_matrix(opened(tmp_path, ENCODINGS[encoding](text), "matrix.txt"))


def test_compressed(tmp_path):
    assert_is_the_matrix(opened(tmp_path, gzip.compress(CLEAN.encode()), "matrix.csv.gz"))


@pytest.mark.parametrize("form", ["family column", "family column last"])
def test_columns_about_the_items_come_along(tmp_path, form):
    document = opened(tmp_path, WITH_DIAGONAL[form])
    assert document.attribute("Family").texts() == ["Some", "Other", "Some", "Other"]
    assert {group.name for group in document.groups.groups} == {"Some", "Other"}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",101,205,33\n101,0,2,3\n205,2,0,4\n33,3,4,0\n", ("101", "205", "33")),
        ("id,007,1e5,3.10\n007,0,2,3\n1e5,2,0,4\n3.10,3,4,0\n", ("007", "1e5", "3.10")),
        (",0,1,2\n0,0,2,3\n1,2,0,4\n2,3,4,0\n", ("0", "1", "2")),
        ("0,1,2\n0,2,3\n2,0,4\n3,4,0\n", ("0", "1", "2")),
        ('"1" "2" "3"\n"1" 0 2 3\n"2" 2 0 4\n"3" 3 4 0\n', ("1", "2", "3")),
        (",X1,X5,X9\n1,0,2,3\n5,2,0,4\n9,3,4,0\n", ("1", "5", "9")),
        ("Pop 1,0,2,3\nPop 2,2,0,4\nPop 3,3,4,0\n", ("Pop 1", "Pop 2", "Pop 3")),
        ("#\n# Percent Identity  Matrix\n\n  1: a  100  2  3\n  2: b  2  100  4\n  3: c  3  4  100\n", ("a", "b", "c")),
        ("0,2,3\n2,0,4\n3,4,0\n", ("1", "2", "3")),
        ("0.0e+00 2.0e+00 3.0e+00\n2.0e+00 0.0e+00 4.0e+00\n3.0e+00 4.0e+00 0.0e+00\n", ("1", "2", "3")),
        ("     a    b    c\na    0    2    3\nb    2    0    4\nc    3    4    0\n", ("a", "b", "c")),
        (",NA,None,null\nNA,0,2,3\nNone,2,0,4\nnull,3,4,0\n", ("NA", "None", "null")),
        (",#1,#2,#3\n#1,0\n#2,2,0\n#3,3,4,0\n", ("#1", "#2", "#3")),
        (',"a, b","say ""x""",c\n"a, b",0,2,3\n"say ""x""",2,0,4\nc,3,4,0\n', ("a, b", 'say "x"', "c")),
        (",a;1,b;2,c;3\na;1,0,2,3\nb;2,2,0,4\nc;3,3,4,0\n", ("a;1", "b;2", "c;3")),
        (",sp|P1|A,sp|P2|B,sp|P3|C\nsp|P1|A,0,2,3\nsp|P2|B,2,0,4\nsp|P3|C,3,4,0\n", ("sp|P1|A", "sp|P2|B", "sp|P3|C")),
        (",Ari,Ari,Bo\nAri,0,2,3\nAri,2,0,4\nBo,3,4,0\n", ("Ari", "Ari", "Bo")),
        (",Ari,Ari.1,Bo\nAri,0,2,3\nAri,2,0,4\nBo,3,4,0\n", ("Ari", "Ari", "Bo")),
        (",K.iche.,Mam..N.,Bo\nK'iche',0,2,3\nMam (N),2,0,4\nBo,3,4,0\n", ("K'iche'", "Mam (N)", "Bo")),
        (",Vo\u0303ro,b,c\nVõro,0,2,3\nb,2,0,4\nc,3,4,0\n", ("Võro", "b", "c")),
    ],
)
def test_odd_names(tmp_path, text, names):
    document = opened(tmp_path, text)
    assert document.names == names
    assert document.pairs.condensed().tolist() == [2, 3, 4]


def test_namesakes_are_pointed_out(tmp_path):
    assert "share" in notes_of(opened(tmp_path, ",Ari,Ari,Bo\nAri,0,2,3\nAri,2,0,4\nBo,3,4,0\n"))


def test_two_items(tmp_path):
    assert values_of(opened(tmp_path, ",a,b\na,0,0.5\nb,0.5,0\n")) == {("a", "b"): 0.5}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (",a,b,c\na,1,0.2,0.3\nb,0.2,1,0.4\nc,0.3,0.4,1\n", Kind.SIMILARITY),
        (",a,b,c\na,100,,\nb,20,100,\nc,30,40,100\n", Kind.SIMILARITY),
        (",a,b,c\na,1,-0.2,0.3\nb,-0.2,1,0.4\nc,0.3,0.4,1\n", Kind.SIMILARITY),
        (",a,b,c\na,310,20,30\nb,20,95,40\nc,30,40,180\n", Kind.SIMILARITY),
        (",a,b,c\na,1e-17,0.2,0.3\nb,0.2,0,0.4\nc,0.3,0.4,-2e-16\n", Kind.DISTANCE),
        ("Similarity,a,b,c\na,0,2,3\nb,2,0,4\nc,3,4,0\n", Kind.SIMILARITY),
        ("E-value,a,b,c\na,0,1e-50,3\nb,1e-50,0,1e-9\nc,3,1e-9,0\n", Kind.EVALUE),
    ],
)
def test_what_the_values_are(tmp_path, text, kind):
    assert opened(tmp_path, text).pairs.kind is kind


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,0,1e-50,3\nb,1e-50,0,1e-9\nc,3,1e-9,0\n",
        ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n",
        ",a,b,c\na,0,-2,3\nb,-2,0,4\nc,3,4,0\n",
        ",a,b,c\na,3,2,5\nb,2,3,4\nc,5,4,3\n",
        "Shared cognates\n,a,b,c\na,0,2,3\nb,2,0,4\nc,3,4,0\n",
        "Distance,a,b,c\na,1,0.2,0.3\nb,0.2,1,0.4\nc,0.3,0.4,1\n",
    ],
    ids=["E-values", "adjacency", "negative", "middling diagonal", "title disagrees", "corner disagrees"],
)
def test_doubtful_values_are_asked_about(tmp_path, text):
    with pytest.raises(Question, match="--values"):
        opened(tmp_path, text)


def families_matrix(within, between):
    rows = [[0 if i == j else within if i // 4 == j // 4 else between for j in range(12)] for i in range(12)]
    return "".join(f"L{row}," + ",".join(map(str, cells)) + "\n" for row, cells in enumerate(rows))


def test_similarities_with_a_zeroed_diagonal_are_not_turned_inside_out(tmp_path):
    assert opened(tmp_path, families_matrix(0.2, 0.9)).pairs.kind is Kind.DISTANCE
    for name, text in (("data.csv", families_matrix(0.9, 0.2)), ("similarity.csv", families_matrix(0.2, 0.9))):
        with pytest.raises(Question, match="--values"):
            opened(tmp_path, text, name)


@pytest.mark.parametrize("size", [11, 12, 13, 14])
@pytest.mark.parametrize("has_header", [True, False])
def test_whole_numbers_are_not_taken_for_search_hits(tmp_path, size, has_header):
    names = [f"s{row}" for row in range(size)]
    rows = [[name, *(0 if i == j else 20 + (i * j) % 9 for j in range(size))] for i, name in enumerate(names)]
    text = "".join("\t".join(map(str, cells)) + "\n" for cells in [["", *names]] * has_header + rows)
    assert opened(tmp_path, text, "snps.tsv").pairs.value(2, 3) == 26


def test_the_user_overrules_the_diagonal(tmp_path):
    assert opened(tmp_path, CLEAN, values="similarity").pairs.kind is Kind.SIMILARITY


def test_asymmetric_values_are_averaged_with_a_note(tmp_path):
    document = opened(tmp_path, ",a,b,c\na,0,2,3\nb,4,0,\nc,3,5,0\n")
    assert document.pairs.condensed().tolist() == [3, 3, 5]
    assert "averaged for 1 pair" in notes_of(document)


def test_asymmetric_evalues_are_averaged_as_logarithms(tmp_path):
    document = opened(tmp_path, ",a,b\na,0,1e-10\nb,1e-30,0\n", values="evalue")
    assert document.pairs.value(0, 1) == pytest.approx(1e-20, rel=1e-12, abs=0)


@pytest.mark.parametrize("gap", ["", "NA", "NaN", "?", "-", "#N/A", "n/a", "inf"])
def test_a_gap_is_no_value(tmp_path, gap):
    document = opened(tmp_path, CLEAN.replace("0.75", gap))
    assert values_of(document) == {pair: value for pair, value in VALUES.items() if value != 0.75}
    assert "1 of 6 pairs" in notes_of(document)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (";a;b;c\na;0;1.234,5;3\nb;1.234,5;0;2.000\nc;3;2.000;0\n", [1234.5, 3, 2000]),
        (',a,b,c\na,0,"1,234.5",3\nb,"1,234.5",0,"2,000"\nc,3,"2,000",0\n', [1234.5, 3, 2000]),
        (";a;b;c\na;0;1,234;3\nb;1,234;0;2\nc;3;2;0\n", [1.234, 3, 2]),
    ],
)
def test_thousands_separators(tmp_path, text, values):
    assert opened(tmp_path, text).pairs.condensed().tolist() == values


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (CLEAN.replace("NA,0.5,", "NA,"), 4, "3 values"),
        (CLEAN.replace("NA,0.5,", "NA,0.5,0.5,"), 4, "5 values"),
        (HEADER + LOWER.replace("0.5,", ""), 4, "2 values"),
        ("Title\n\n" + CLEAN.replace("NA,0.5,", "NA,high,"), 6, "“high” is not a number"),
        (CLEAN.replace("Võro,0,0.25", "Võro,0,O.25"), 2, "“O.25” is not a number"),
        (CLEAN.replace("Võro,0,", "Võro,same,"), 2, "“same” is not a number"),
        (CLEAN.replace("Võro,0,0.25,0.5,0.75\n", ""), 2, "same items"),
        (CLEAN.replace("\nNA,", "\nFrisian,"), 4, "“Frisian”"),
        (CLEAN.replace("\nNA,", "\n,"), 4, "no name"),
        (CLEAN.rpartition("Dutch")[0], 4, "“Dutch”"),
        (CLEAN + "Frisian,1,2,3,4\n", 6, "“Frisian”"),
        (",a,b,c\nx,0,2,3\ny,2,0,4\nz,3,4,0\n", 2, "same items"),
        ("\ta\tb\na\t0\t1,234\nb\t1,234\t0\n", 2, "decimal comma or a thousands"),
    ],
)
def test_faults_are_named_with_their_line(tmp_path, text, line, words):
    with pytest.raises(UserError, match=words) as caught:
        opened(tmp_path, text)
    assert (caught.value.path.name, caught.value.line) == ("data.csv", line)


def test_a_workbook_with_notes_and_a_sheet_about_the_items(tmp_path):
    sheets = {
        "Read me": [["Collected in 2019"], ["Ask before citing"]],
        "Distances": [[], [None, "Table 1"], [], *([None, *row] for row in ROWS)],
        "Languages": [["Name", "Family", "Speakers"], ["Dutch", "IE", 25e6], ["Võro", "Uralic", 87000]],
        "Empty": [],
    }
    document = opened(tmp_path, sheets, "survey.xlsx")
    assert_is_the_matrix(document)
    assert document.attribute("Family").texts() == ["Uralic", "", "", "IE"]
    assert document.attribute("Speakers").values[0] == 87000
    assert "Old Norse, NA" in notes_of(document)


def test_of_several_matrices_the_first_is_read_and_the_others_named(tmp_path):
    path = written(tmp_path, "two.xlsx", {"Lexical": ROWS, "Other": [[None, "a", "b"], ["a", 1, 0.5], ["b", 0.5, 1]]})
    assert "Other" in notes_of(open_document(path))
    assert open_document(path, reading=ReadOptions(sheet="other")).names == ("a", "b")
    with pytest.raises(UserError, match="Lexical, Other"):
        open_document(path, reading=ReadOptions(sheet="Third"))


def test_a_workbook_fault_has_the_row_number(tmp_path):
    with pytest.raises(UserError, match="“far”") as caught:
        opened(tmp_path, {"Data": [[], ["Title"], *ROWS[:4], ["Dutch", "far", 0.625, 0.375, 0]]}, "data.xlsx")
    assert caught.value.line == 7


def test_hidden_sheets_come_last(tmp_path):
    from openpyxl import load_workbook

    path = written(tmp_path, "book.xlsx", {"Old": [[None, "a", "b"], ["a", 0, 2], ["b", 2, 0]], "New": ROWS})
    book = load_workbook(path)
    book["Old"].sheet_state, book.active = "hidden", 1
    book.save(path)
    assert_is_the_matrix(open_document(path))


def test_a_damaged_workbook(tmp_path):
    whole = written(tmp_path, "whole.xlsx", {"Data": ROWS}).read_bytes()
    with pytest.raises(UserError, match="workbook cannot be read"):
        opened(tmp_path, whole[: len(whole) // 2], "cut.xlsx")


def test_abbreviated_columns(tmp_path):
    document = opened(tmp_path, ",Võ,Old N,NA,Du\n" + LOWER)
    assert values_of(document) == VALUES
    assert "abbreviations" in notes_of(document)


def test_distances_as_r_prints_them(tmp_path):
    document = opened(tmp_path, "  a b c\nb 1\nc 2 3\nd 4 5 6\n", "printed.txt", values="distance")
    assert (document.names, document.pairs.condensed().tolist()) == (("a", "b", "c", "d"), [1, 2, 4, 3, 5, 6])


def test_nothing_but_empty_quoted_cells(tmp_path):
    with pytest.raises(UserError, match="no cells"):
        opened(tmp_path, '""\n""\n')


def test_a_small_matrix_of_numbered_items_is_no_table_of_hits(tmp_path):
    text = "distance,1e5,x,y,007\n1e5,0,2,1e+300,1e-300\nx,2,0,0.5,2\ny,1e+300,0.5,0,1e+300\n007,1e-300,2,1e+300,0\n"
    assert opened(tmp_path, text).names == ("1e5", "x", "y", "007")
