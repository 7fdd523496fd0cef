import csv

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clansqt.model.document import Document
from clansqt.model.pairs import Kind, PairMatrix
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save

FORMATS = (".csv", ".tsv", ".phy", ".nex")
ODD_NAMES = (
    *("Old Norse", "Greek, Ancient", 'say "x"', "K'iche'", "'Are'are", "a;b", "[x]", "(y):1", "ǃXóõ", "tʃʰa̰ː", "汉语"),
    *("=1+1", "-x", "+1", "@a", "'=a", "#1", "# a", "//", "NA", "nan", "?", "-", "007", "1.5", "1", "2", "1e5", "END"),
    *("distance", "source", "Language", "Family", "sep=;", "sequences=3", ">a", "#NEXUS", "a|b", "a_b", "a b", "A B"),
    *("a\tb", "two\nlines", " padded ", "", "x" * 300, "GEN.1.1 In", "a\u2028b", "a\x00b", "\ufeffa"),
)
# An edge list whose rows mostly start with a verse id is taken for a parallel text.
names = st.lists(
    st.sampled_from([name for name in ODD_NAMES if "GEN" not in name]) | st.text(max_size=8), min_size=2, max_size=7
)
numbers = st.floats(0, 1e300) | st.floats(0, 1) | st.integers(0, 9).map(float)


@st.composite
def documents(draw, kinds):
    chosen = draw(names)
    count = len(chosen) * (len(chosen) - 1) // 2
    values = np.array(draw(st.lists(numbers, min_size=count, max_size=count)))
    # Each item keeps its pair with the first, since an edge list cannot hold one without any.
    values[draw(st.lists(st.integers(len(chosen) - 1, count - 1))) if len(chosen) > 2 else []] = np.nan
    return Document(tuple(chosen), PairMatrix(len(chosen), draw(st.sampled_from(kinds)), values))


def square(names, kind=Kind.DISTANCE):
    return Document(
        tuple(names), PairMatrix(len(names), kind, np.arange(1, len(names) * (len(names) - 1) // 2 + 1) / 7)
    )


def assert_comes_back(document, path):
    changes = {change for note in save(document, path) for change in note.items}
    again = open_document(path)
    assert again.pairs.kind is document.pairs.kind
    np.testing.assert_array_equal(again.pairs.condensed(), document.pairs.condensed())
    assert len(set(again.names)) == document.size
    for old, new in zip(document.names, again.names, strict=True):
        assert new == old or f"{old} → {new}" in changes


@pytest.mark.parametrize("suffix", FORMATS)
@settings(max_examples=60)
@given(data=st.data())
def test_values_come_back_exactly_and_names_unchanged_or_announced(tmp_path_factory, suffix, data):
    document = data.draw(documents(list(Kind) if suffix in (".csv", ".tsv") else [Kind.DISTANCE]))
    assert_comes_back(document, tmp_path_factory.getbasetemp() / f"values{suffix}")


@pytest.mark.parametrize("suffix", FORMATS)
def test_all_odd_names_at_once(tmp_path, suffix):
    assert_comes_back(square(ODD_NAMES), tmp_path / f"values{suffix}")


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_size_that_is_compiled_and_cut_into_blocks(tmp_path, suffix):
    values = np.random.default_rng(0).random(600 * 599 // 2)
    values[600::7] = np.nan
    document = Document(tuple(f"Lëct {row}" for row in range(600)), PairMatrix(600, Kind.DISTANCE, values))
    assert_comes_back(document, tmp_path / f"values{suffix}")


@pytest.mark.parametrize(("suffix", "delimiter"), [(".csv", ","), (".tsv", "\t")])
def test_names_like_formulas_stay_text_in_a_spreadsheet(tmp_path, suffix, delimiter):
    path = tmp_path / f"values{suffix}"
    notes = save(square(["=1+1", "+1", "-x", "@SUM(A1)", "a;=1", "plain"]), path)
    with path.open(newline="") as stream:
        cells = [cell for row in csv.reader(stream, delimiter=delimiter) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    assert '"a;=1"' in path.read_text()
    assert [note.items for note in notes] == [("=1+1", "+1", "-x", "@SUM(A1)")]


def test_the_csv_is_a_plain_square(tmp_path):
    save(Document(("a", "b, c", "d"), PairMatrix(3, Kind.DISTANCE, np.array([0.1, np.nan, 2]))), tmp_path / "m.csv")
    assert (tmp_path / "m.csv").read_text() == 'distance,a,"b, c",d\na,0.0,0.1,\n"b, c",0.1,0.0,2.0\nd,,2.0,0.0\n'


@pytest.mark.parametrize("suffix", [".phy", ".nex"])
@pytest.mark.parametrize("kind", [Kind.SIMILARITY, Kind.SCORE, Kind.EVALUE])
def test_formats_of_distances_keep_the_closest_pair_closest(tmp_path, suffix, kind):
    document = square("abcde", kind)
    assert "holds distances" in save(document, tmp_path / f"m{suffix}")[0].text
    again = open_document(tmp_path / f"m{suffix}").pairs
    assert again.merged.min() >= 0
    assert again.closeness.argsort().tolist() == document.pairs.closeness.argsort().tolist()


def test_another_library_reads_the_nexus(tmp_path):
    commonnexus = pytest.importorskip("commonnexus")
    document = square(["Old Norse", "K'iche'", "a [b]; c", "tʃʰa"])
    save(document, tmp_path / "m.nex")
    matrix = commonnexus.Nexus.from_file(tmp_path / "m.nex").DISTANCES.get_matrix()
    assert tuple(matrix) == document.names
    assert float(matrix["K'iche'"]["tʃʰa"]) == document.pairs.value(1, 3)


def test_an_edge_list_names_the_items_that_it_cannot_hold(tmp_path):
    document = Document(tuple("abc"), PairMatrix(3, Kind.DISTANCE, np.array([1, np.nan, np.nan])))
    assert [note.items for note in save(document, tmp_path / "m.tsv")] == [("c",)]


@pytest.mark.parametrize("values", [[0.5, np.nan, np.nan], [1, 2, 3, 4, np.nan, np.nan]])
def test_gaps_in_a_corner_make_no_triangle(tmp_path, values):
    size = 3 if len(values) == 3 else 4
    document = Document(tuple("abcd"[:size]), PairMatrix(size, Kind.SIMILARITY, np.array(values)))
    assert_comes_back(document, tmp_path / "values.csv")


@pytest.mark.parametrize("suffix", FORMATS)
def test_items_named_like_headings(tmp_path, suffix):
    assert_comes_back(square(["source", "Language", "Meaning", "Word"]), tmp_path / f"values{suffix}")
