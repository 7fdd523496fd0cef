"""Word lists, cognates, features and texts."""

from clansqt.formats.linguistic import asjp, characters, cldf, dyen, lingpy, texts
from clansqt.formats.reader import Reader, each

READERS: tuple[Reader, ...] = (
    Reader("cldf", "CLDF data set", cldf.find, cldf.read),
    Reader("asjp", "ASJP word lists", each(asjp.is_text), asjp.read_text),
    Reader("asjp-table", "ASJP table", each(asjp.is_table), asjp.read_table),
    Reader("lingpy", "LingPy word list", each(lingpy.recognises), lingpy.read),
    Reader("dyen", "Dyen-Kruskal-Black cognates", each(dyen.recognises), dyen.read),
    Reader("nexus-characters", "NEXUS characters", each(characters.recognises), characters.read),
    Reader("texts", "Plain texts", texts.find, texts.read),
)
