"""The ways in which people write a verse's id, and the one spelling by which verses are joined."""

import re
from functools import lru_cache
from sys import intern

_BOOKS = """
GEN Genesis, EXO Exodus Exod, LEV Leviticus, NUM Numbers, DEU Deuteronomy Deut, JOS Joshua Josh, JDG Judges Judg,
RUT Ruth, 1SA 1Samuel 1Sam, 2SA 2Samuel 2Sam, 1KI 1Kings 1Kgs, 2KI 2Kings 2Kgs, 1CH 1Chronicles 1Chr,
2CH 2Chronicles 2Chr, EZR Ezra, NEH Nehemiah, EST Esther Esth, JOB, PSA Psalms Psalm Ps, PRO Proverbs Prov,
ECC Ecclesiastes Eccl, SNG SongOfSolomon SongOfSongs Song SON SOL, ISA Isaiah, JER Jeremiah, LAM Lamentations,
EZK Ezekiel Ezek EZE, DAN Daniel, HOS Hosea, JOL Joel JOE, AMO Amos, OBA Obadiah Obad, JON Jonah, MIC Micah,
NAM Nahum NAH, HAB Habakkuk, ZEP Zephaniah Zeph, HAG Haggai, ZEC Zechariah Zech, MAL Malachi, MAT Matthew Matt,
MRK Mark MAR, LUK Luke, JHN John JOH, ACT Acts, ROM Romans, 1CO 1Corinthians 1Cor, 2CO 2Corinthians 2Cor,
GAL Galatians, EPH Ephesians, PHP Philippians Phil PHI, COL Colossians, 1TH 1Thessalonians 1Thess,
2TH 2Thessalonians 2Thess, 1TI 1Timothy 1Tim, 2TI 2Timothy 2Tim, TIT Titus, PHM Philemon Phlm, HEB Hebrews,
JAS James JAM, 1PE 1Peter 1Pet, 2PE 2Peter 2Pet, 1JN 1John 1JO, 2JN 2John 2JO, 3JN 3John 3JO, JUD Jude,
REV Revelation RevelationOfJohn
"""
"""In order: each book's USFM code, then its English, OSIS and Bible-corpus names."""
_CODES = {
    name: names[0]
    for number, names in enumerate(map(str.split, _BOOKS.upper().split(",")), 1)
    for name in (*names, f"{number:02}")
}

_NAME = r"(?:\d[ ]?)?[^\W\d_][^\W_]*(?:[ ]of[ ][A-Za-z]+)?"
_VERSE = r"0*(\d+[a-z]?(?:-\d+)?)"
_END = r'"?(?:[\s,;|]|$)'
_WRITTEN = re.compile(rf'\s*"?(?:b\.)?({_NAME})[. ]0*(\d+)[.:]{_VERSE}{_END}')
"""GEN.1.1, b.GEN.1.1, GEN 1:1 or 1 Kings 1:1."""
_GAP = r'"?[\t,;|]"?'
_COLUMNS = re.compile(rf'\s*"?({_NAME}){_GAP}0*(\d+){_GAP}{_VERSE}{_END}')
_DIGITS = re.compile(r"(\d\d)(?!000)([01]\d\d)([01]\d\d)(?:\s|$)")
"""The Parallel Bible Corpus's 40001001."""


def split_id(line: str) -> tuple[str | None, str]:
    """The id that starts the line, if any, as GEN.1.1; and the rest."""
    if found := _WRITTEN.match(line) or _COLUMNS.match(line):
        book, chapter, verse = found.groups()
    elif found := _DIGITS.match(line):
        book, chapter, verse = found[1], int(found[2]), int(found[3])
    else:
        return None, line
    return intern(f"{_spelt(book)}.{chapter}.{verse}"), line[found.end() :].strip()


def is_surely_verse(line: str) -> bool:
    """Columns and digits also start the rows of tables, so they need a known book."""
    found = _COLUMNS.match(line) or _DIGITS.match(line)
    return _spelt(found[1]) in _CODES if found else bool(_WRITTEN.match(line))


@lru_cache(1024)
def _spelt(book: str) -> str:
    book = book.replace(" ", "")
    return _CODES.get(book.upper(), f"B{book}" if book.isdecimal() else book)
