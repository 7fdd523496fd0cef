"""Matrices, edge lists and spreadsheets."""

from clansqt.formats.reader import Reader

READERS: tuple[Reader, ...] = ()
