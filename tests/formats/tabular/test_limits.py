from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.workflows.opening import open_document
from tests.support.typed_files import opened, written


@pytest.mark.parametrize("cells", [["XFD1048576"], ["A1", "XFD1048576"], ["A1", "Z300000"]])
def test_a_stray_cell_far_out_in_a_workbook(tmp_path, cells):
    book = openpyxl.Workbook()
    for cell in cells:
        book.active[cell] = "stray"
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(UserError, match="limit"):
        open_document(tmp_path / "book.xlsx")


def test_a_workbook_that_unpacks_too_far(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREELY_UNPACKED_BYTES", 1 << 20)
    path = written(tmp_path, "book.xlsx", {"Data": [[None, "a", "b"], ["a", 0, 2], ["b", 2, 0]]})
    with ZipFile(path, "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/filling.xml", bytes(8 << 20))
    with pytest.raises(UserError, match="100 times its size"):
        open_document(path)


def test_an_overlong_cell(tmp_path):
    with pytest.raises(UserError, match="line 2: A cell is longer than the limit"):
        opened(tmp_path, f"Language,Concept,Form\nA,one,{'a' * 200_000}\nB,one,b\n")


def test_a_name_that_starts_like_an_endless_number(tmp_path):
    name = "1" * 100_000 + "x"
    assert name in opened(tmp_path, f"source,target,distance\n{name},b,1\nb,c,2\n").names
