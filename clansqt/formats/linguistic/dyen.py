"""The Comparative Indoeuropean Database of Dyen, Kruskal and Black, in its punched-card format."""

import re
from bisect import bisect_left

from clansqt.core.errors import UserError
from clansqt.core.line_ends import with_line_feeds
from clansqt.formats.files import InputFile
from clansqt.formats.reader import Files, Reading
from clansqt.model.attributes import Attribute
from clansqt.model.recipe import ReadOptions
from clansqt.model.wordlists import UNIQUE, Entries, WordLists, typed_forms

_TITLE = "COMPARATIVE INDOEUROPEAN DATABASE"
_FIRST_CARDS = re.compile(r"[\r\n]a \d{3} [^\r\n]+\s+b +\d{3}\s")
_CARD = re.compile(
    r"a \d{3} (?P<meaning>.+)|b +(?P<set>\d{3})|c +(?P<one>\d{3}) +(?P<relation>[23]) +(?P<other>\d{3})"
    r"| *\d{3} (?P<list>\d\d) (?P<name>.{1,15})(?: (?P<forms>.*))?"
)
_UNJUDGED, _UNIQUE, _COGNATE = "000", "001", "2"
_BRANCH_UP_TO = {
    7: "Celtic", 23: "Romance", 38: "Germanic", 41: "Baltic", 54: "Slavic", 65: "Indo-Aryan", 70: "Greek",
    72: "Armenian", 79: "Iranian", 84: "Albanian", 94: "Slavic", 95: "Albanian", 99: "",
}  # fmt: skip
"""The lists are numbered in the order of the database's classification, which names no branch."""


def recognises(file: InputFile) -> bool:
    return _TITLE in file.head[:500] or bool(_FIRST_CARDS.search("\n" + file.head[:500]))


def read(files: Files, options: ReadOptions) -> Reading:
    path, text = files[0].path, "\n" + with_line_feeds(files[0].text)
    if not (start := _FIRST_CARDS.search(text)):
        raise UserError("The data should start with lines like “a 001 ALL” and “b   001”, but never does.", path)
    meanings: list[str] = []
    names: dict[int, str] = {}
    cards: list[tuple[int, int, str, str]] = []
    # Cognation is not transitive here, so a link is a set of its own, with both classes' members.
    links: dict[tuple[int, str], list[str]] = {}
    label = ""
    for number, line in enumerate(text[start.start() :].split("\n"), text.count("\n", 0, start.start())):
        if not line.strip():
            continue
        card = _CARD.fullmatch(line.rstrip())
        if not card or (card["list"] and not label):
            raise UserError("Expected an a, b or c line, or a form below a b line.", path, number)
        if card["meaning"]:
            meanings.append(card["meaning"].strip())
            label = ""
        elif card["set"]:
            label = card["set"]
        elif card["relation"] == _COGNATE:
            for end in card.group("one", "other"):
                links.setdefault((len(meanings) - 1, end), []).append(f"{card['one']}+{card['other']}")
        elif card["list"]:
            names.setdefault(int(card["list"]), card["name"].strip())
            if label != _UNJUDGED:
                cards.append((int(card["list"]), len(meanings) - 1, label, card["forms"] or ""))
    if not cards:
        raise UserError("There are no judged forms in this file.", path)

    rows = {number: row for row, number in enumerate(sorted(names))}
    judgements = [
        (rows[number], meaning, each)
        for number, meaning, label, _ in cards
        for each in ([UNIQUE] if label == _UNIQUE else [label, *links.get((meaning, label), ())])
    ]
    forms = [(rows[number], meaning, words) for number, meaning, _, words in cards]
    lasts = list(_BRANCH_UP_TO)
    branches = (_BRANCH_UP_TO[lasts[bisect_left(lasts, number)]] for number in rows)
    return Reading(
        WordLists(
            names=tuple(names[number] for number in rows),
            attributes=(Attribute.of_texts("Branch", branches),) if _TITLE in text[:500] else (),
            meanings=tuple(meanings),
            forms=typed_forms(_entries(forms)),
            judgements=_entries(judgements),
            notation="spelling",
        )
    )


def _entries(rows: list[tuple[int, int, str]]) -> Entries:
    language, meaning, texts = zip(*rows, strict=True)
    return Entries.of(language, meaning, texts)
