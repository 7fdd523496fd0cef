"""Parallel texts and their word alignments."""

from clansqt.formats.reader import Reader

READERS: tuple[Reader, ...] = ()
