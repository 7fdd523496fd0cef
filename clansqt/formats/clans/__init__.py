"""The .clans session file."""

from clansqt.formats.reader import Reader

READERS: tuple[Reader, ...] = ()
