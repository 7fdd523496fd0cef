from decimal import Decimal

import numpy as np
import pytest

from clansqt.formats.numbers.printing import print_edge_lines
from clansqt.model.arrays import as_rows


def hard_floats():
    random = np.random.default_rng(0)
    powers = np.concatenate([2.0 ** np.arange(-1074, 1024), [float(f"1e{power}") for power in range(-323, 309)]])
    values = np.concatenate(
        [
            random.integers(0, 2**64, 50_000, np.uint64).view(float),
            random.integers(0, 2**52, 2000, np.uint64).view(float),
            np.arange(2000, dtype=np.uint64).view(float),
            random.random(10_000),
            random.random(5000).astype(np.float32),
            [float(f"{value:.2g}") for value in 10 ** random.uniform(-200, 25, 10_000)],
            2.0**53 + np.arange(-200, 200),
            powers,
            np.nextafter(powers, 0),
            np.nextafter(powers, np.inf),
            [-0.0, np.finfo(float).max, 1e23],
        ]
    )
    return values[np.isfinite(values)]


def test_values_have_the_digits_of_pythons_repr():
    values = hard_floats()
    rows = np.zeros(len(values), np.int32)
    texts = bytes(print_edge_lines(rows, rows, b" ", values)).decode().split()[2::3]
    assert list(map(Decimal, texts)) == [Decimal(repr(value)) for value in values.tolist()]
    assert np.array([float(text) for text in texts]).tobytes() == values.tobytes()


def test_lines_look_as_people_write_them():
    first, second = as_rows([0, 0, 10, 999, 4_999_998]), as_rows([1, 10, 10_000, 1_000_000, 4_999_999])
    lines = print_edge_lines(first, second, b":", np.array([0, 1, 0.025, 2.5e-100, 1e21]))
    assert bytes(lines) == b"0 1:0\n0 10:1\n10 10000:0.025\n999 1000000:2.5e-100\n4999998 4999999:1e21\n"


def test_indices_of_every_length():
    rows = as_rows(np.unique(np.geomspace(1, 9_999_999, 20_000)))
    lines = print_edge_lines(rows, rows[::-1], b" ", np.ones(len(rows)))
    assert bytes(lines).decode() == "".join(f"{i} {j} 1\n" for i, j in zip(rows, rows[::-1], strict=True))


@pytest.mark.parametrize("values", [[np.nan], [np.inf], [1, 2]])
def test_what_has_no_line_is_refused(values):
    with pytest.raises(ValueError, match="finite"):
        print_edge_lines(as_rows([0]), as_rows([1]), b" ", np.array(values, float))
