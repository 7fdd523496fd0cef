import gzip

import pytest

from clansqt.core.errors import UserError
from clansqt.formats.files import gather
from clansqt.formats.proteins.fasta import read_sequences, write_fasta, write_fasta_by_group
from clansqt.model.groups import groups_by_label
from tests.support.documents import families
from tests.support.typed_files import written

CLEAN = ">a Müller's [x y]\nMKVLAAGIW\n>b\nACDEF\n"


def read(tmp_path, content):
    return read_sequences(gather([written(tmp_path, "in.fasta", content)]))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \n\n"),
        CLEAN.rstrip(),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        gzip.compress(CLEAN.encode(), mtime=0),
        "; from an old program\n" + CLEAN.replace("MKVLAAGIW", "mkvl\n;remark\naagiw*"),
        CLEAN.replace("MKVLAAGIW", "  1 MKVLA AGIW"),
        CLEAN.replace("ACDEF", "--AC..DEF~"),
    ],
)
def test_files_as_people_have_them(tmp_path, content):
    records, _ = read(tmp_path, content)
    assert (records.names, records.sequences) == (("a Müller's [x y]", "b"), ("MKVLAAGIW", "ACDEF"))


def test_a_question_mark_is_an_unknown_residue(tmp_path):
    assert read(tmp_path, ">a\nMK?L\n")[0].sequences == ("MKXL",)


def test_repeated_and_missing_names_stay_separate_items(tmp_path):
    records, [note] = read(tmp_path, ">a\nMK\n>a\nML\n>\nMM\n>last\n")
    assert records.names == ("a", "a", "sequence 3", "last")
    assert records.sequences == ("MK", "ML", "MM", "")
    assert note.items == ("sequence 3",)


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [(CLEAN + "AC%D\n", 5, "“%” is not a residue"), (">a\nMKV>b\nMKL\n", 2, "line of its own"), ("MKV\n", 1, "FASTA")],
)
def test_errors_name_the_line(tmp_path, content, line, words):
    with pytest.raises(UserError) as caught:
        read(tmp_path, content)
    assert caught.value.line == line
    assert words in caught.value.message


@pytest.fixture
def proteins():
    return families(2, 2).changed(names=("a\nb", "é", "c", "d"), sequences=("MK", "ML", "", "WW"))


def test_a_written_selection_reads_back(tmp_path, proteins):
    write_fasta(proteins, tmp_path / "out.fa", [0, 1, 2])
    records, _ = read_sequences(gather([tmp_path / "out.fa"]))
    assert (records.names, records.sequences) == (("a b", "é", "c"), ("MK", "ML", ""))


def test_each_group_gets_a_file_of_its_own_inside_the_folder(tmp_path, proteins):
    grouped, folder = proteins.with_group_set(groups_by_label("", ["../x", "../x", "", "CON"])), tmp_path / "groups"
    write_fasta_by_group(grouped, folder)
    write_fasta_by_group(grouped, folder)
    assert {path.name for path in folder.iterdir()} == {"1_x.fasta", "2_CON.fasta", "1_x (2).fasta", "2_CON (2).fasta"}
    assert (folder / "2_CON.fasta").read_text() == ">d\nWW\n"


def test_a_map_without_sequences_writes_nothing(tmp_path):
    with pytest.raises(UserError, match="no sequences"):
        write_fasta_by_group(families(), tmp_path / "groups")
    assert not list(tmp_path.iterdir())
