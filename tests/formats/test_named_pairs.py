import csv
import io
import random

import pytest

from clansqt.core.errors import UserError
from clansqt.formats import named_pairs
from clansqt.formats.files import InputFile
from clansqt.formats.named_pairs import read_named_pairs
from tests.support.typed_files import written


def random_rows(count):
    """With names of every length around a word's, that differ only at their start or their end."""
    chance = random.Random(0)
    stems = ["x" * length for length in range(20)] + ["a, b", 'say "x"', "Võro", "NA"]
    names = [name for stem in stems for mark in range(40) for name in (f"{stem}{mark}", f"{mark}_{stem}")]
    return [(*chance.sample(names, 2), chance.random() * 10 ** chance.randint(-200, 5)) for _ in range(count)]


def text_of(rows, line_end):
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("count", "chunk"), [(300, 17), (3000, 4096), (30_000, 1 << 20)])
def test_rows_come_back_wherever_the_blocks_end(tmp_path, monkeypatch, line_end, count, chunk):
    monkeypatch.setattr(named_pairs, "_CHUNK_BYTES", chunk)
    rows = random_rows(count)
    file = InputFile(written(tmp_path, "pairs.csv", text_of([("a title",), ("x", "y", "z"), *rows], line_end)))
    names, first, second, values = read_named_pairs(file, separator=",", width=3, skip_lines=2)
    assert names == tuple(dict.fromkeys(name for row in rows for name in row[:2]))
    assert [(names[i], names[j], value) for i, j, value in zip(first, second, values, strict=True)] == rows


@pytest.mark.parametrize("fault", [("a", "b", "far"), ("a", "b"), ("a", "b", 1, 2)])
def test_a_late_fault_has_its_line(tmp_path, monkeypatch, fault):
    monkeypatch.setattr(named_pairs, "_CHUNK_BYTES", 1000)
    rows = random_rows(500)
    file = InputFile(written(tmp_path, "pairs.csv", text_of([*rows, fault, *rows, fault], "\r\n")))
    with pytest.raises(UserError) as caught:
        read_named_pairs(file, separator=",", width=3)
    assert caught.value.line == 501
