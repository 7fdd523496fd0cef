"""A folder or selection of plain texts, one an item."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.formats.files import InputFile
from clansqt.formats.reader import Files, Reading
from clansqt.model.recipe import ReadOptions
from clansqt.model.texts import Texts

_OTHER_FILES = re.compile(
    r"\.(?:csv|tsv|tab|phy|phylip|dist|nex|nwk|tre|bib|log|py|r|sh|ya?ml|toml|ini|cff|pdf|rtf)$"
    r"|^(?:licen[cs]e|copying|citation|changelog|requirements)(?:\.|$)",
    re.IGNORECASE,
)
_MARKUP = re.compile(rb'<[?!a-zA-Z]|\{\s*["\\]|>[^>]|#NEXUS|%PDF')
_NUMBERED_SENTENCE = re.compile(rb"\d+\.?\t(?:[^\t ]+ +){3}[^\t]+")
_SAMPLE_BYTES = 1500
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_CONTROLS = bytes([*range(9), *range(14, 26)])
_ALL_BUT_DIGITS = bytes(byte for byte in range(256) if byte not in b"0123456789")


def find(files: Sequence[InputFile]) -> list[Files]:
    """A lone text is no data set, unless it is all that there is and so deserves the reader's advice."""
    texts = tuple(filter(_is_prose, files))
    is_lone_prose = len(files) == len(texts) == 1 and len(re.findall(r"\w[.?!]\s", texts[0].head)) > 2
    return [texts] if len(texts) > 1 or is_lone_prose else []


def _is_prose(file: InputFile) -> bool:
    if _OTHER_FILES.search(file.name):
        return False
    start = file.start[:_SAMPLE_BYTES]
    if start.startswith(_UTF16_MARKS):
        start = start.decode("utf-16", "ignore").encode()
    start = start.removeprefix(b"\xef\xbb\xbf").strip()
    if not start or _MARKUP.match(start):
        return False
    if len(start.translate(None, _CONTROLS)) < len(start):
        return False
    if len(start.translate(None, _ALL_BUT_DIGITS)) > len(start) / 8:
        return False
    return not _is_table([line for line in map(bytes.strip, start.splitlines()[:12]) if line])


def _is_table(lines: list[bytes]) -> bool:
    """Whether most lines have tabs, or the same number of fields and no sentence's end."""
    if sum(b"\t" in line and not _NUMBERED_SENTENCE.fullmatch(line) for line in lines) > len(lines) / 2:
        return True
    body = lines[1:-1] if len(lines) > 3 else lines
    if len(body) < 2 or any(line.endswith((b".", b"!", b"?")) for line in body):
        return False
    if all(line[-1:].isdigit() for line in body):
        return True
    return any(
        len({line.count(mark) for line in body}) == 1 and body[0].count(mark) > body[0].count(b" ") / 2
        for mark in (b",", b";")
    )


def read(files: Files, options: ReadOptions) -> Reading:
    if len(files) < 2:
        advice = "Open a folder of texts, or several files at once."
        raise UserError(f"This is one text, and a map compares several. {advice}", files[0].path)
    texts: list[str] = []
    for file in files:
        report("Reading texts", len(texts), len(files))
        texts.append(file.text)
    names = [PurePath(file.name).stem for file in files]
    if len(set(names)) == 1:
        # As in corpus.de and corpus.fr, or de/text.txt and fr/text.txt.
        differ_in_suffix = len({file.name for file in files}) > 1
        names = [file.name if differ_in_suffix else file.path.parent.name for file in files]
    return Reading(Texts(names=tuple(names), texts=tuple(texts)))
