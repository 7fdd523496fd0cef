"""What every search yields."""

from typing import NamedTuple

from clansqt.model.arrays import Floats, Rows


class Hits(NamedTuple):
    first: Rows
    second: Rows
    evalues: Floats
    bits: Floats
