"""Files as people type and save them."""

import codecs

from clansqt.workflows.opening import open_document

ENCODINGS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old-mac": lambda text: text.replace("\n", "\r").encode(),
    "no-last-line-end": lambda text: text.rstrip("\n").encode(),
}


def written(folder, name, content):
    """`content` is text, bytes, or a workbook as its sheets' rows by name."""
    path = folder / name
    if isinstance(content, dict):
        from openpyxl import Workbook

        book = Workbook()
        book.remove(book.active)
        for title, rows in content.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def opened(folder, content, name="data.csv", **choices):
    return open_document(written(folder, name, content), **choices)


def values_of(document):
    """By the pair's two names, in alphabetical order."""
    names = document.names
    pairs = ((first, second) for second in range(document.size) for first in range(second))
    values = {tuple(sorted((names[i], names[j]))): document.pairs.value(i, j) for i, j in pairs}
    return {pair: value for pair, value in values.items() if value == value}


def notes_of(document):
    return " ".join(note.brief() for note in document.notes)


COGNATES = """\
Language,Family,hand,water,two,dog,night
English,Germanic,1,1,1,1,1
German,Germanic,1,1,1,2,1
Dutch,Germanic,1,1,1,2,2
French,Romance,2,2,1,3,1
Italian,Romance,2,2,1,3,3
Spanish,Romance,2,2,2,4,3
"""
WORDS = """\
Language,Meaning,Form,Cognate
English,hand,hand,1
English,two,two,1
English,dog,dog,1
German,hand,hant,1
German,two,tsvai,1
German,dog,hunt,2
French,hand,me,2
French,two,do,1
French,dog,sie,2
"""
TRIANGLE = ",a,b,c\na\nb,1\nc,2,3\n"
