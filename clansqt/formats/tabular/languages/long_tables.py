"""Long spreadsheets: a row for each word, cognate judgement or feature value of a language."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.questions import Question
from clansqt.formats.tabular.cells import folded, is_gap, restored_text, typed_attribute
from clansqt.formats.tabular.headings import are_codes, describes_items, is_remark, role_of, role_rank, role_within
from clansqt.formats.tabular.languages.glosses import gloss_share
from clansqt.formats.tabular.tables import Table
from clansqt.model.arrays import Rows
from clansqt.model.attributes import Attribute
from clansqt.model.cells import coded, coded_loosely
from clansqt.model.dataset import Dataset
from clansqt.model.features import feature_table
from clansqt.model.recipe import Note
from clansqt.model.wordlists import word_lists

_IDENTIFYING = ("languageid", "doculectid", "glottocode", "iso", "isocode", "iso6393")
_IDENTIFYING_MEANINGS = ("conceptid", "meaningid", "concepticonid", "parameterid")
_FOR_ONE_COLUMN = ("language", "meaning", "form", "cognate", "loan", "feature", "value")


def named_roles(table: Table) -> dict[str, int]:
    """For each role that a heading names, the best column. One that is far emptier than another loses."""
    candidates = defaultdict(list)
    for place, heading in sorted(enumerate(table.header), key=lambda each: role_rank(each[1])):
        if role := role_of(heading):
            candidates[role].append(place)
    best = {}
    for role, places in candidates.items():
        filled = {place: len(table.lines) - table.column(place).count("") for place in places}
        places = [place for place in places if filled[place] >= 0.8 * max(filled.values())]
        if role == "language":
            # Of a language and its dialects, the finer names the lists.
            names = [place for place in places if folded(table.header[place]) not in _IDENTIFYING] or places
            places = [max(names, key=lambda place: len(set(table.column(place))))]
        best[role] = places[0]
    return best


def has_long_headings(header: Sequence[str]) -> bool:
    named = set(map(role_of, header[:100]))
    return all(named & each for each in ({"language"}, {"meaning", "feature"}, {"form", "cognate", "value"}))


def is_long(table: Table) -> bool:
    """Whatever the headings: two columns that keep repeating, but hardly ever together."""
    if not 3 <= len(table.header) <= 12:
        return False
    if (language := named_roles(table).get("language")) is not None and not _repeats(table.column(language)):
        return False
    repeating = [cells for at in range(min(3, len(table.header))) if _repeats(cells := table.column(at))]
    if len(repeating) < 2 or not (_repeats(table.column(0)) or table.column(0)[0].isdecimal()):
        return False
    return len(set(zip(*repeating[:2], strict=True))) > 0.7 * len(table.lines)


def guessed_roles(table: Table) -> list[str]:
    places = named_roles(table)
    unnamed = [place for place in range(len(table.header)) if place not in places.values()]
    for place in unnamed:
        role = role_within(table.header[place])
        if role == "language" or (role in ("meaning", "form", "cognate") and "value" not in places):
            places.setdefault(role, place)
    if not places.keys() & {"meaning", "feature"}:
        glossed = [place for place in unnamed if _are_glosses(table.column(place))]
        if glossed:
            places["meaning"] = glossed[0]
    if "feature" in places and (places.keys() & {"form", "cognate"} or _are_glosses(table.column(places["feature"]))):
        places.setdefault("meaning", places.pop("feature"))
    if "meaning" in places:
        value = places.pop("value", None)
        places.pop("feature", None)
        if value is not None and not places.keys() & {"form", "cognate"}:
            places["cognate" if are_codes(table.column(value)) else "form"] = value
    roles = {place: role for role, place in places.items()}
    language = None
    if "language" in places:
        language = _languages(table, filled_down(table.column(places["language"])))[1].tolist()
    return [
        roles.get(place) or ("attribute" if language and _is_about(language, table, place) else "ignore")
        for place in range(len(table.header))
    ]


def long_dataset(table: Table, roles: Sequence[str]) -> tuple[Dataset, list[Note]]:
    _check_roles(table, roles)
    columns = {role: table.column(place) for place, role in enumerate(roles) if role in _FOR_ONE_COLUMN}
    topic = "meaning" if "meaning" in columns else "feature"
    filling = []
    for role in ("language", topic):
        if "" in (cells := columns[role]):
            if not _heads_blocks(cells):
                raise UserError(
                    f"This row has no {role}. Every row needs one.", table.path, table.lines[cells.index("")]
                )
            columns[role] = filled_down(cells)
            filling.append(Note(f"Rows without a {role} ({cells.count(''):,}) have that of the row above."))
    names, language, notes = _languages(table, columns["language"])
    notes += filling
    attributes = [_attribute(table, place, language) for place, role in enumerate(roles) if role == "attribute"]
    if topic == "feature":
        features, values = _pivoted(table, names, language, columns["feature"], columns["value"])
        return feature_table(names, features, values, attributes), notes
    forms, cognates, loans = (columns.get(role) for role in ("form", "cognate", "loan"))
    meanings = _meanings(table, columns["meaning"])
    notes += _doubled(names, language, meanings)
    return word_lists(names, language, meanings, forms, cognates, loans, attributes), notes


def filled_down(cells: Sequence[str]) -> list[str]:
    above = ""
    return [(above := cell or above) for cell in cells]


def _heads_blocks(cells: Sequence[str]) -> bool:
    """Whether a label is written once for all its rows, as merged cells come out of a spreadsheet."""
    return bool(cells[0]) and cells.count("") >= len(cells) / 2


def _doubled(names: Sequence[str], language: Rows, meanings: Sequence[str]) -> list[Note]:
    """Synonyms repeat some of a language's meanings. Two varieties under one name repeat nearly all."""
    labels, meaning = coded(meanings)
    keys, counts = np.unique(language.astype(np.int64) * len(labels) + meaning, return_counts=True)
    owners = keys // len(labels)
    shares = np.bincount(owners, counts > 1) / np.bincount(owners)
    doubled = tuple(names[row] for row in np.flatnonzero(shares > 0.8).tolist())
    text = "Names that seem to cover two lists, which were read as one. Rename one, or add a column Language_ID"
    return [Note(text, doubled)] if doubled else []


def _are_glosses(cells: Sequence[str]) -> bool:
    return gloss_share(list(set(cells))) >= 0.5


def _meanings(table: Table, glosses: list[str]) -> list[str]:
    """A gloss with two identifiers, such as "bark", is two meanings."""
    for place, heading in enumerate(table.header):
        if folded(heading) in _IDENTIFYING_MEANINGS and all(codes := table.column(place)):
            uses = Counter(gloss for gloss, _ in set(zip(glosses, codes, strict=True)))
            return [
                f"{gloss} ({code})" if uses[gloss] > 1 else gloss for gloss, code in zip(glosses, codes, strict=True)
            ]
    return glosses


def _repeats(cells: Sequence[str]) -> bool:
    return 1 < len(set(cells)) <= len(cells) / 2 and not are_codes(cells)


def _is_about(language: Sequence[int], table: Table, place: int) -> bool:
    """Whether a column says one thing for each language."""
    said = {(name, cell) for name, cell in zip(language, table.column(place), strict=True) if cell}
    is_constant = len(said) == len({name for name, _ in said})
    is_filled = sum(map(bool, table.column(place))) > len(language) / 2
    is_described = describes_items(heading := table.header[place], table.column(place)) and not is_remark(heading)
    return bool(said) and is_constant and (is_filled or is_described)


def _check_roles(table: Table, roles: Sequence[str]) -> None:
    has = set(roles)
    is_whole = ("meaning" in has and has & {"form", "cognate"}) or (
        {"feature", "value"} <= has and "meaning" not in has
    )
    if "language" not in has or not is_whole or any(roles.count(role) > 1 for role in _FOR_ONE_COLUMN):
        question = (
            "Which column is which? One must be the language, and one each either the meaning "
            "and the word or cognate set, or the feature and its value."
        )
        advice = f"Use --role COLUMN=ROLE with {', '.join(_FOR_ONE_COLUMN)}."
        raise Question(question, table.path, "roles", {}, advice)


def _languages(table: Table, cells: Sequence[str]) -> tuple[list[str], Rows, list[Note]]:
    """A name with two identifiers is two languages."""
    labels, language = coded_loosely(cells)
    spellings = {" ".join(cell.split()) for cell in set(cells)}
    respelt = tuple(sorted(each for each in spellings - set(labels) if each.casefold() in map(str.casefold, labels)))
    notes = [Note("Names that were taken for the same language as in other letter case", respelt)] if respelt else []
    for place, heading in enumerate(table.header):
        is_other_name = role_of(heading) == "language" and table.column(place) != cells
        if (is_other_name or folded(heading) in _IDENTIFYING) and all(codes := table.column(place)):
            identifier = coded_loosely(codes)[1]
            keys, language = coded(list(zip(language.tolist(), identifier.tolist(), strict=True)))
            labels = tuple(labels[own] for own, _ in keys)
    return [restored_text(label) for label in labels], language, notes


def _attribute(table: Table, place: int, language: Rows) -> Attribute:
    """Each language's first filled cell."""
    cells = [""] * (int(language.max()) + 1)
    for own, cell in zip(language.tolist(), table.column(place), strict=True):
        cells[own] = cells[own] or cell
    return typed_attribute(table.header[place] or f"Column {place + 1}", cells)


def _pivoted(
    table: Table, names: Sequence[str], language: Rows, features: Sequence[str], values: Sequence[str]
) -> tuple[tuple[str, ...], list[list[str]]]:
    labels, feature = coded_loosely(features)
    cells = np.full((len(labels), len(names)), "", dtype=object)
    for line, at, own, value in zip(table.lines, feature.tolist(), language.tolist(), values, strict=True):
        if is_gap(before := cells[at, own]) and before.casefold() != "none":
            cells[at, own] = value
        elif not is_gap(value) and value.casefold() != before.casefold():
            problem = f"“{names[own]}” already has the value “{before}” for “{labels[at]}”."
            raise UserError(f"{problem} Keep one row for each language and feature.", table.path, line)
    return labels, cells.tolist()
