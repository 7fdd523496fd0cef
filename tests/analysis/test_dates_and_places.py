import numpy as np
import pytest

from clansqt.analysis.coordinates import located, parse_degrees
from clansqt.analysis.dates import parse_year
from clansqt.analysis.time_series import time_series_of
from clansqt.core.errors import UserError
from clansqt.workflows.views import with_view
from tests.support.metrics import cloud, matrix_document

YEARS = {
    "1605": 1605, "-200": -200, "−55": -55, "200 BC": -200, "200bc": -200, "44 B.C.E.": -44, "AD 64": 64,
    "64 CE": 64, "c. 1100": 1100, "ca.200 BC": -200, "1100?": 1100, "1100–1150": 1125, "1314-20": 1317,
    "250-200 BC": -225, "50 BC - AD 30": -10, "-250 to -150": -200, "11th century": 1050,
    "3rd c. BC": -250, "1,200 BC": -1200, "1948-01-01": 1948, "10.12.1948": 1948, "1850s": 1850,
    "unknown": np.nan, "": np.nan, "1948-02-31": np.nan, "1500-1400": np.nan,
    "3000 BP": np.nan, "nan": np.nan,
}  # fmt: skip
LATITUDES = {
    "12.5": 12.5, "-12,5": -12.5, "12.5 S": -12.5, "N 12.5": 12.5, "12°30′S": -12.5, "12° 30' 36\" N": 12.51,
    "12.5°": 12.5, "−.5": -0.5, "12.5 E": np.inf, "-12 S": np.inf, "12°70'": np.inf, "Peru": np.inf,
}  # fmt: skip


def test_dates_as_people_write_them():
    assert {text: parse_year(text) for text in YEARS} == pytest.approx(YEARS, nan_ok=True)


def test_degrees_as_people_write_them():
    assert {text: parse_degrees(text, "NS") for text in LATITUDES} == pytest.approx(LATITUDES)


def test_the_oldest_item_is_the_reference_and_the_undated_are_named():
    square = cloud(5)
    document = matrix_document(square, date=["1200", "200 BC", "", "soon", "AD 64"])
    series = time_series_of(document)
    assert (series.reference, series.years.tolist()) == (1, [1200, -200, 64])
    assert series.distances == pytest.approx(square[1, [0, 1, 4]])
    assert [note.items for note in series.notes[1:]] == [("item2",), ("item3",)]
    undated_reference = time_series_of(with_view(document, "time", reference="item2"))
    assert undated_reference.distances == pytest.approx(square[2, [0, 1, 4]])


def test_items_that_cannot_be_placed_are_named():
    items = located(matrix_document(cloud(4), lat=[10, np.nan, 95, -20], LON=[100, 5, 5, 200]))
    assert items.rows.tolist() == [0, 3]
    assert [note.items for note in items.notes] == [("item1",), ("item2",)]


@pytest.mark.parametrize(
    ("view", "columns", "message"),
    [
        (time_series_of, {}, "no date"),
        (time_series_of, {"year": ["early", "late", ""]}, "such as “early”"),
        (located, {"place": ["a", "b", "c"]}, r"no latitude.*\(place\)"),
        (located, {"latitude": [100, 120, np.nan], "longitude": [5, 6, 7]}, "2 have impossible.*swapped"),
    ],
)
def test_nothing_to_place(view, columns, message):
    with pytest.raises(UserError, match=message):
        view(matrix_document(cloud(3), **columns))
