import pytest

from clansqt.core.errors import UserError
from clansqt.workflows.opening import open_document
from tests.formats.linguistic.samples import NEXUS, NEXUS_SETS, read, written

BY_CHARACTER = [1 / 5, 4 / 7, 3 / 5]
BY_MEANING = [0, 1, 1]


def distances(folder, text):
    document = open_document(written(folder, {"matrix.nex": text}))
    assert document.names == ("Old Norse", "English", "French")
    return document.pairs.condensed().tolist()


def nexus(form, matrix):
    taxa = "begin taxa; dimensions ntax=3; taxlabels 'Old Norse' English French; end;"
    return f"#NEXUS\n{taxa}\nbegin characters; dimensions nchar=7; format {form};\nmatrix\n{matrix}\n;\nend;\n"


@pytest.mark.parametrize(
    "text",
    [
        NEXUS,
        nexus("interleave", "'Old Norse' 0100\nEnglish 0110\nFrench 0001\n\n'Old Norse' 010\nEnglish 0??\nFrench 001"),
        nexus("gap=-", "'Old Norse'\n0100\n010\nEnglish 0110\n0--\nFrench 0 0 0 1 0 0 1"),
        nexus("matchchar=.", "'Old Norse' 0100010\nEnglish ..1..{01}(0 1)\nFrench .0.1.01"),
        nexus("nolabels missing=x", "0100010\n01100xX\n0001001"),
        nexus("transpose", "a 000\nb 110\nc 010\nd 001\ne 000\nf 1?0\ng 0?1"),
        nexus('symbols="AB"', "'Old Norse' abaaaba\nEnglish ABBAA??\nFrench AAABAAB"),
    ],
    ids=["plain", "interleaved", "wrapped", "matched and polymorphic", "unlabelled", "transposed", "letters"],
)
def test_a_matrix_without_meanings_is_compared_by_character(tmp_path, text):
    assert distances(tmp_path, text) == pytest.approx(BY_CHARACTER)


@pytest.mark.parametrize(
    "text",
    [
        NEXUS + NEXUS_SETS,
        NEXUS + NEXUS_SETS.replace("end;", "charset everything = 1-7; end;"),
        NEXUS.replace("matrix", "charlabels hand_group hand_1 hand_2 hand_3 foot_group foot_1 foot_2; matrix"),
        NEXUS.replace(
            "matrix",
            "charstatelabels 1 hand_ascertainment, 2 hand_cognate_7, 3 hand_cognate_8, 4 hand_cognate_9,"
            "5 foot_ascertainment, 6 foot_cognate_1, 7 foot_cognate_2; matrix",
        ),
    ],
    ids=["sets", "sets and a whole", "labels", "state labels"],
)
def test_named_meanings_are_used(tmp_path, text):
    assert distances(tmp_path, text) == BY_MEANING
    assert read(tmp_path / "matrix.nex").content.meanings == ("hand", "foot")


def test_overlapping_sets_are_no_meanings(tmp_path):
    assert distances(tmp_path, NEXUS + NEXUS_SETS.replace("5-.", "3-.")) == pytest.approx(BY_CHARACTER)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("0110 0??", "0110 0?", 7, "“English” has 6 states instead of 7"),
        ("'Old Norse'", "Old Norse", 6, "needs 'quotes'"),
        ("ntax=3", "ntax=4", 5, "3 rows, but DIMENSIONS says 4"),
        ("0001 001", "0002 001", 5, "“French” has the state 2"),
        ("standard", "continuous", 4, "one symbol a state"),
        ("5-.", "5-9", 13, "not within the characters 1 to 7"),
    ],
)
def test_errors_name_the_line(tmp_path, old, new, line, message):
    with pytest.raises(UserError, match=message) as caught:
        read(written(tmp_path, {"matrix.nex": (NEXUS + NEXUS_SETS).replace(old, new)}))
    assert caught.value.line == line
