import pytest

from clansqt.core.errors import UserError
from clansqt.workflows.opening import open_document
from tests.support.typed_files import written

HITS = [("a", "a", 1e-80, 200), ("a", "b", 1.5e-30, 90), ("a", "b", 0.5, 20), ("b", "c", 2.5e-12, 50)]
STANDARD = "".join(f"{q}\t{t}\t45.5\t80\t40\t1\t1\t80\t3\t82\t{evalue}\t{bits}\n" for q, t, evalue, bits in HITS)
MMSEQS_HEADER = "query\ttarget\tfident\talnlen\tmismatch\tgapopen\tqstart\tqend\ttstart\ttend\tevalue\tbits\n"


def columns(template):
    return "".join(template.format(*hit) + "\n" for hit in HITS)


def opened(tmp_path, *contents, **choices):
    paths = [written(tmp_path, f"{number}.txt", content) for number, content in enumerate(contents)]
    return open_document(paths, **choices)


SPELLINGS = {
    "standard": STANDARD,
    "commas": STANDARD.replace("\t", ","),
    "blanks": STANDARD.replace("\t", "  "),
    "semicolons and decimal commas": STANDARD.replace("\t", ";").replace(".", ","),
    "windows": STANDARD.replace("\n", "\r\n").encode("utf-16"),
    "title": "My search\n\n" + STANDARD,
    "more columns": STANDARD.replace("\n", "\t120\tsome title, with a comma\n"),
    "header": MMSEQS_HEADER + STANDARD.replace("45.5", "0.455"),
    "joined files": MMSEQS_HEADER + STANDARD.replace("b\tc", MMSEQS_HEADER + "b\tc"),
    "comments": "# BLASTP 2.12.0+\n# Fields: evalue, subject id, query id\n" + columns("{2}\t{1}\t{0}") + "# done\n",
    "own columns": columns("{0}\t{1}\t45.5\t{2}\t{3}"),
    "lengths between the names": columns("{0}\t90\t{1}\t95\t{2}\t{3}"),
    "bits first": columns("{0}\t{1}\t45.5\t80\t40\t1\t1\t80\t3\t82\t{3}\t{2}"),
    "lengths in the E-value's place": columns("{0}\t{1}\t45.5\t80\t40\t1\t1\t80\t3\t82\t90\t95\t{2}\t{3}"),
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_each_pair_gets_its_best_e_value(tmp_path, content):
    document = opened(tmp_path, content)
    assert (document.names, document.pairs.kind) == (("a", "b", "c"), "evalue")
    assert document.pairs.merged.tolist() == [1.5e-30, 2.5e-12]


def test_a_guessed_column_is_named(tmp_path):
    assert "column 4 is read as E-values" in opened(tmp_path, SPELLINGS["own columns"]).notes[0].text


@pytest.mark.parametrize("header", ["qseqid\tsseqid\tbitscore\n", "query\ttarget\talntmscore\n", ""])
def test_without_e_values_the_scores_count(tmp_path, header):
    pairs = opened(tmp_path, header + columns("{0}\t{1}\t{3}"), ">a\nMK\n>b\nML\n>c\nMM\n").pairs
    assert (pairs.kind, pairs.merged.tolist()) == ("score", [90, 50])


def test_foldseeks_tm_scores_are_not_taken_for_e_values(tmp_path):
    rows = [("a", "a", 1.0), ("a", "b", 0.8), ("a", "c", 0.3), ("b", "c", 0.45)]
    text = "".join(f"{q}\t{t}\t0.4\t80\t40\t1\t1\t80\t3\t82\t{tm:.3E}\t{tm * 100:.0f}\n" for q, t, tm in rows)
    document = opened(tmp_path, text)
    assert document.pairs.kind == "similarity"
    assert "TM-scores" in document.notes[0].text


@pytest.mark.parametrize("hits", [STANDARD, columns("{0}\t{1}\t{2}")], ids=["standard", "three columns"])
def test_the_fasta_lends_names_order_and_sequences(tmp_path, hits):
    document = opened(tmp_path, hits, ">b second\nMK\n>lonely\nWW\n>a first\nML\n")
    assert document.names == ("b second", "lonely", "a first", "c")
    assert document.sequences == ("MK", "WW", "ML", "")
    assert document.pairs.value(0, 2) == 1.5e-30
    assert document.notes[-1].items == ("c",)


@pytest.mark.parametrize("with_fasta", [False, True])
@pytest.mark.parametrize(
    ("query", "target"),
    [("sp|Q9000{0}|CRBN_HUMAN", "Q9000{0}"), ("XP_{0}.1", "ref|XP_{0}.1|"), ("pdb|4CI1|{0}", "4CI1_{0}")],
)
def test_a_protein_spelled_otherwise_as_a_hit_is_one_item(tmp_path, query, target, with_fasta):
    names = tuple(map(query.format, "12"))
    hits = "".join(f"{name}\t{target.format(other)}\t1e-20\t70\n" for name in names for other in "12")
    document = opened(tmp_path, hits, *["".join(f">{name}\nMK\n" for name in names)] * with_fasta)
    assert (document.names, document.pairs.merged.tolist()) == (names, [1e-20])


def test_a_gene_is_not_taken_for_its_isoform(tmp_path):
    assert opened(tmp_path, STANDARD.replace("b\tc", "AT1G01.1\tAT1G01")).names[2:] == ("AT1G01.1", "AT1G01")


def test_a_search_in_parts_is_pooled(tmp_path):
    *early, last = STANDARD.splitlines(keepends=True)
    assert opened(tmp_path, "".join(early), last).pairs.merged.tolist() == [1.5e-30, 2.5e-12]


@pytest.mark.parametrize(("most", "warned"), [(25, True), (26, False)])
def test_a_default_cap_on_hits_is_noticed(tmp_path, most, warned):
    line = "s{}\ts{}\t45.5\t80\t40\t1\t1\t80\t3\t82\t1e-20\t70\n"
    document = opened(tmp_path, "".join(line.format(i, (i + step) % 40) for i in range(40) for step in range(most)))
    assert any("default limit of DIAMOND" in note.text for note in document.notes) == warned


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        ([STANDARD + "c\td\t45.5\t80\n"], "line 5"),
        ([STANDARD.replace("2.5e-12", "oops")], "line 4: Column 11"),
        ([STANDARD.replace("2.5e-12", "-1")], "b and c"),
        ([MMSEQS_HEADER], "no hits"),
        (["BLASTP 2.12.0+\n\n\nReference: Stephen F. Altschul\n"], "-outfmt 6"),
        ([STANDARD, ">a one\nMK\n>a two\nML\n"], "cannot be told apart"),
        ([STANDARD, ">a\nMK\n>a two\nML\n"], "cannot be told apart"),
        ([STANDARD, ">x\nMK\n"], "None of the hits' names"),
    ],
)
def test_errors_say_what_is_wrong(tmp_path, contents, words):
    with pytest.raises(UserError, match=words):
        opened(tmp_path, *contents)
