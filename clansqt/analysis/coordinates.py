"""Where on Earth the items are."""

import re
from dataclasses import dataclass

import numpy as np

from clansqt.analysis.distances import left_out
from clansqt.analysis.naming import column_for
from clansqt.core.errors import UserError
from clansqt.core.memo import remember_last
from clansqt.model.arrays import Floats, Rows
from clansqt.model.attributes import Attribute
from clansqt.model.document import Document
from clansqt.model.recipe import Note

_LATITUDES = ("Latitude", "lat", "decimalLatitude", "Breite", "Breitengrad")
_LONGITUDES = ("Longitude", "lon", "long", "lng", "decimalLongitude", "Länge", "Längengrad")
_NUMBER = r"\d+(?:\.\d*)?"
_ANGLE = re.compile(
    rf"([NSEW+-]?)\s*({_NUMBER}|\.\d+)(?:[°º:\s]+(?:({_NUMBER})(?:['′’:\s]+(?:({_NUMBER})[\"″”'\s]*)?)?)?)?([NSEW]?)"
)


@dataclass(frozen=True, eq=False)
class Located:
    rows: Rows
    longitudes: Floats
    latitudes: Floats
    notes: list[Note]


def located(document: Document) -> Located:
    settings, rows = document.views.geography, document.rows
    northward = column_for(document, settings.latitude, _LATITUDES, "latitude")
    eastward = column_for(document, settings.longitude, _LONGITUDES, "longitude")
    latitudes, longitudes = _degrees(northward, "NS")[rows], _degrees(eastward, "EW")[rows]
    missing = np.isnan(latitudes) | np.isnan(longitudes)
    # Data about the Pacific often counts eastwards past 180.
    possible = (np.abs(latitudes) <= 90) & (longitudes >= -180) & (longitudes <= 360)
    impossible = ~missing & ~possible
    swapped = impossible.any() and (np.abs(longitudes[~missing]) <= 90).all()
    hint = " (are latitude and longitude swapped?)" if swapped else ""
    if not possible.any():
        raise UserError(
            f"No item can be placed: in “{northward.name}” and “{eastward.name}”, {missing.sum():,} have no "
            f"coordinates and {impossible.sum():,} have impossible or unreadable ones{hint}. "
            "Latitudes run from −90 to 90, and longitudes from −180 to 180."
        )
    notes = [
        *left_out(document, rows[missing], "no coordinates"),
        *left_out(document, rows[impossible], f"impossible or unreadable coordinates{hint}"),
    ]
    return Located(rows[possible], longitudes[possible], latitudes[possible], notes)


@remember_last
def _degrees(column: Attribute, directions: str) -> Floats:
    if column.is_numeric:
        return column.values
    return np.array([parse_degrees(text, directions) for text in column.values])


def parse_degrees(text: str, directions: str) -> float:
    """Reads 12.5, -12,5, 12.5 S and 12°30′S along "NS" or "EW". Blank is NaN; nonsense is infinite."""
    text = text.strip().upper().replace(",", ".").replace("−", "-").replace("–", "-")
    if not text:
        return np.nan
    found = _ANGLE.fullmatch(text)
    if not found:
        return np.inf
    degrees, minutes, seconds = (float(part or 0) for part in found.group(2, 3, 4))
    signs = found[1] + found[5]
    if len(signs) > 1 or signs not in f"+-{directions}" or max(minutes, seconds) >= 60:
        return np.inf
    return (degrees + minutes / 60 + seconds / 3600) * (-1 if signs in ("-", directions[1]) else 1)
