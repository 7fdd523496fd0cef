import ctypes
import mmap
import random
import sys
from decimal import Decimal, localcontext
from pathlib import Path

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.formats.clans import edge_lines
from clansqt.formats.clans.blocks import Piece
from clansqt.formats.numbers import floats
from clansqt.formats.numbers.parsing import SLACK, parse_edge_lines, parse_spans
from clansqt.model.pairs import Kind
from tests.formats.numbers.test_printing import hard_floats


def spans(texts):
    lengths = np.array([len(text) for text in texts])
    stops = np.cumsum(lengths)
    return np.frombuffer("".join(texts).encode() + bytes(SLACK), np.uint8), stops - lengths, stops


def by_kernel(texts):
    data, starts, stops = spans([text + "," for text in texts])
    return parse_spans(data, starts, stops - 1)


def same_bits(found, texts):
    expected = np.array([float(text) for text in texts])
    np.testing.assert_array_equal(found.view(np.uint64), expected.view(np.uint64))


@pytest.mark.parametrize("form", ["{!r}", "{:.3g}", "{:.16E}", "{:.18e}"])
def test_the_kernel_reads_usual_forms_exactly(form):
    texts = [form.format(value) for value in hard_floats()[::2].tolist()]
    same_bits(by_kernel(texts), texts)


def test_numbers_halfway_between_two_floats(monkeypatch):
    monkeypatch.setattr(floats, "WORTH_COMPILING", 100)
    values = np.abs(hard_floats()[:-2:30])
    with localcontext(prec=1100):
        halves = [(Decimal(value) + Decimal(np.nextafter(value, np.inf))) / 2 for value in values]
    texts = [f"{half:.{digits}e}" for half in halves for digits in (16, 18, 19, 25, 60)]
    texts += [str(2**53 + step) for step in range(40)] + [f"{2**52 + step}.5" for step in range(40)]
    same_bits(floats.parse_floats(*spans(texts)), texts)


@pytest.mark.parametrize("threshold", [1, 10**6])
def test_cells_of_any_text_are_read_as_python_reads_them(monkeypatch, threshold):
    monkeypatch.setattr(floats, "WORTH_COMPILING", threshold)
    draw = random.Random(0)
    parts = [*"0123456789..--+eE \t_x", "00000000", "12345678", "inf", "nan", "e-", "e400", "e-400"]
    texts = ["".join(draw.choices(parts, k=draw.randrange(7))) for _ in range(20_000)]
    np.testing.assert_array_equal(floats.parse_floats(*spans(texts)), list(map(floats.float_or_nan, texts)))


def random_lines(draw):
    parts = [*"0123456789.-+eE:# \t\n_x\x0c", "9" * 8, "0" * 30, "7" * 70, " " * 70, "nan", "e999", "²", "\xa0"]
    forms = ("{} {}:{!r}\n", "{} {} {:.2g}\n", "{}\t{}:{:.25f} 1e-5 \n")
    text = "".join(
        draw.choice(forms).format(draw.randrange(50), draw.randrange(50), draw.random() ** 20) for _ in range(2)
    )
    for _ in range(draw.randrange(3)):
        at = draw.randrange(len(text))
        text = text[:at] + draw.choice(parts) + text[at + draw.randrange(3) :]
    return (text + "\n").encode()


def outcome(block, data):
    lines = edge_lines.EdgeLines()
    try:
        lines.add(Piece(block, data, Path("map.clans"), 1, data.count(b"\n")))
        pairs = lines.pairs(1000, Kind.ATTRACTION)
    except UserError:
        return None
    return pairs.first.tolist(), pairs.second.tolist(), pairs.values.tobytes()


@pytest.mark.parametrize("block", ["hsp", "att"])
def test_the_fast_ways_agree_with_the_plain_one_on_damaged_lines(monkeypatch, block):
    draw = random.Random(block)
    samples = [random_lines(draw) for _ in range(3000)]
    by_numpy = [outcome(block, data) for data in samples]
    monkeypatch.setattr(edge_lines, "WORTH_COMPILING", 0)
    compiled = [outcome(block, data) for data in samples]
    monkeypatch.setattr(edge_lines, "_by_kernel", lambda *_: None)
    for data, *found in zip(samples, by_numpy, compiled, strict=True):
        assert found == [outcome(block, data)] * 2, data
    assert 500 < compiled.count(None) < 2500


@pytest.mark.skipif(sys.platform == "win32", reason="needs mprotect")
def test_the_kernels_read_nothing_past_their_text():
    """They use raw addresses, which numba's bounds checks do not see. So the text ends at a forbidden page."""
    pages = np.frombuffer(mmap.mmap(-1, 2 * mmap.PAGESIZE), np.uint8)
    guard = ctypes.c_void_p(pages.ctypes.data + mmap.PAGESIZE)
    assert ctypes.CDLL(None).mprotect(guard, ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
    draw, columns = random.Random(1), (np.empty(3, np.int32), np.empty(3, np.int32), np.empty(3))
    for _ in range(5000):
        lines = random_lines(draw)
        lines = lines[: draw.randrange(len(lines))] + draw.choice([b"", b"\n"])
        data = lines + draw.choice([b"7", b" ", b".", b"e", b"\n"]) * SLACK
        text = pages[mmap.PAGESIZE - len(data) : mmap.PAGESIZE]
        text[:] = np.frombuffer(data, np.uint8)
        text.flags.writeable = False
        assert -1 <= parse_edge_lines(text, True, *columns) <= 3
        starts = np.arange(-1, len(data) + 2)
        assert np.isnan(parse_spans(text, starts, starts + draw.randrange(4))[-SLACK:]).all()
