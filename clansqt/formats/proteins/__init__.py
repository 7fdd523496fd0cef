"""FASTA, search hits and other files of protein scientists."""

from clansqt.formats.reader import Reader

READERS: tuple[Reader, ...] = ()
