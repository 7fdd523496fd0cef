import pytest

from clansqt.model.identifiers import NameIndex

NAMES = ["sp|Q96SW2|CRBN_HUMAN Protein cereblon", "XP_1.2 first", "Old English", "Old Norse", "twin 1", "twin 2"]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        (" Old Norse ", [3]),
        ("sp|Q96SW2|CRBN_HUMAN", [0]),
        ("Q96SW2", [0]),
        ("XP_1", [1]),
        ("XP_1.2 described otherwise", [1]),
        ("ref|XP_1.2|", [1]),
        ("twin", [4, 5]),
        ("Old Irish", []),
        ("sp", []),
        ("", []),
    ],
)
def test_names_are_found_as_other_programs_write_them(name, rows):
    assert NameIndex(NAMES).rows(name) == rows
