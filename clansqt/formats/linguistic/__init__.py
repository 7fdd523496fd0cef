"""Word lists, cognates, features and texts."""

from clansqt.formats.reader import Reader

READERS: tuple[Reader, ...] = ()
