import csv

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.formats.item_table import write_item_table
from clansqt.model.arrays import as_rows
from clansqt.model.attributes import Attribute
from clansqt.model.camera import Camera
from clansqt.model.groups import coloured_set
from tests.support.documents import families


def table(document, path):
    write_item_table(document, path)
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="," if path.suffix == ".csv" else "\t"))


@pytest.mark.parametrize("name", ["items.csv", "items.tsv"])
def test_text_stays_text_and_numbers_stay_exact(tmp_path, name):
    document = families(2, 2).changed(names=("=1+1", 'a, "b"\tc\nd', "ʃʷ", "@x"))
    document = document.with_attributes(Attribute("=mass", np.array([-1.5, np.nan, 3, 4])))
    rows = table(document.with_group_set(coloured_set("Mine", [("+A", [0, 1]), ("B", [1])])), tmp_path / name)
    assert [row["Name"] for row in rows] == ["'=1+1", 'a, "b"\tc\nd', "ʃʷ", "'@x"]
    assert [row["Mine"] for row in rows] == ["'+A", "'+A; B", "", ""]
    assert [row["'=mass"] for row in rows] == ["-1.5", "", "3", "4"]
    assert [[float(row[axis]) for axis in "xyz"] for row in rows] == document.positions.tolist()


def test_it_holds_the_subset_as_it_is_turned(tmp_path):
    turned = Camera(rotation=((0, 0, 1), (1, 0, 0), (0, 1, 0)))
    document = families(2, 2).changed(cameras={"map": turned}).inside(as_rows([1, 3]))
    rows = table(document, tmp_path / "items.csv")
    assert [row["Families"] for row in rows] == ["Family 0", "Family 1"]
    assert all((row["View x"], float(row["View y"])) == (row["z"], -float(row["x"])) for row in rows)


def test_other_extensions_are_refused(tmp_path):
    with pytest.raises(UserError, match="csv"):
        write_item_table(families(), tmp_path / "items.xlsx")
