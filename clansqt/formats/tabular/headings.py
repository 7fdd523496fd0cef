"""What the headings and labels of a linguist's spreadsheet give away."""

import re
from collections.abc import Sequence

from clansqt.formats.tabular.cells import folded, is_gap, is_number

_ROLES = {
    "language": "language(name)? doculect(name)? variet(y|ie) dialect lect taxon taxa lang sprache langue "
    "lengua idioma lingua язык dialekt dialecte mundart varietät variété languageid doculectid",
    "meaning": "meaning concept(name)? gloss concepticongloss bedeutung konzept begriff sens signification glose "
    "concepto significado significato значение meaningid conceptid",
    "feature": "feature(name|id)? character trait merkmal caractéristique rasgo признак parameter(name|id)?",
    "cognate": "cogid cog(nate)?(class|set|group|code|id|number|judge?ment)?(id)? cognacy cc "
    "kognat(en)?(klasse|nummer|id)? classe?(de)?cognat когнат class klasse classe",
    "form": "ipa api tokens segments transcription transkription lautschrift транскрипция form form[ae] word "
    "lexeme asjp(code)? counterpart orthography spelling entry translation wort mot palabra parola слово форма",
    "value": "value state code wert ausprägung valeur valor",
    "loan": "loan(word)? borrow(ed|ing) isloan lehnwort entlehnung emprunt préstamo",
}
"""For each role the headings that mean it, the best first."""
_HEADING = re.compile(
    "|".join(
        f"(?P<{role}_{rank}>(?:{name})(?:e?s)?)"
        for role, names in _ROLES.items()
        for rank, name in enumerate(names.split())
    )
)

_DESCRIBING = re.compile(
    r"(language|sub|top|wals)?(family|group|branch|clade|genus|phylum)\d*|classification|subgrouping|stock"
    r"|glottocode|iso(639\w*|code)?|lat(itude)?|lon(gitude)?|lng|(macro)?area|region|country|location"
    r"|countrycodes?|walscode|speakers?|informant|district|province|population|year|date"
    r"|sprach(familie|gruppe|zweig)|unter(familie|gruppe)|sous(famille|groupe)|(breiten|längen)grad|région"
    r"|sprecher|locuteurs"
)
_REMARKING = re.compile(
    r"(source|reference|note|comment|remark)s?|pos|partofspeech|wordclass|semantic(field|domain)|domain"
    r"|description|d[eé]finition|beschreibung|total|summe"
    r"|(anmerkung|bemerkung|notiz)(en)?|kommentare?|wortart|(remarque|commentaire|référence)s?|примечани[ея]|источник"
)
"""These go with meanings as well as with languages."""
_NUMBERING = re.compile(r"#|id|no|nr|n|num(ber)?|index|row|(concepticon|gloss|swadesh|list)(id|no|number)")
_CODE = r"(?:-?\d+(?:\.0)?[a-z]?|[A-Za-z+]\d*|[A-Za-z]+[-_:]\w{1,3})"
_CODES = re.compile(rf"{_CODE}\??(?:[,;/\s]+{_CODE}\??)*")
_CLASSES = {"family", "familie", "famille", "familia", "famiglia", "семья", "group", "gruppe", "groupe", "группа"}
_MEASURES = {"year", "date", "long", "breite", "länge", "jahr", "année"}
_PLACES = {"country", "area", "land", "pays", "village", "town", "ort", "quelle"}
_ALSO_MEANINGS = {*_CLASSES, *_PLACES, "branch", "zweig", "branche", *_MEASURES, "number", "no"}
_ANSWERS = {"yes", "no", "true", "false", "present", "absent", "ja", "nein", "oui", "non", "да", "нет"}


def role_of(heading: str) -> str | None:
    return _role_and_rank(heading)[0]


def role_rank(heading: str) -> int:
    """How far down its role's list the heading is."""
    return _role_and_rank(heading)[1]


def _role_and_rank(heading: str) -> tuple[str | None, int]:
    found = _HEADING.fullmatch(folded(heading.lstrip("#")))
    if not found or not found.lastgroup:
        return None, 0
    role, rank = found.lastgroup.split("_")
    return role, int(rank)


def role_within(heading: str) -> str | None:
    """By one of its words, as in "English gloss". Too weak to tell a table's arrangement by."""
    roles = set(map(role_of, _words(heading))) - {None}
    return roles.pop() if len(roles) == 1 and not mentions_remarks(heading) else None


def mentions_remarks(heading: str) -> bool:
    return any(map(is_remark, _words(heading)))


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+", heading)


def is_remark(heading: str) -> bool:
    return bool(_REMARKING.fullmatch(folded(heading)))


def describes_items(heading: str, cells: Sequence[str]) -> bool:
    """Whether a column is about the languages. Where the heading can be a meaning too, the cells decide."""
    key = folded(heading)
    if key not in _ALSO_MEANINGS:
        return is_remark(heading) or (bool(_DESCRIBING.fullmatch(key)) and not are_answers(cells))
    filled = [cell for cell in cells if not is_gap(cell)]
    if key in _MEASURES:
        # Unlike years and longitudes, cognate sets have small whole numbers.
        return all(map(is_number, filled)) and not all(re.fullmatch(r"\d\d?([.,]0)?", cell) for cell in filled)
    is_named = all(cell[:1].isupper() and len(cell) > 2 for cell in filled)
    # Unlike words, the names of classes repeat.
    is_classed = key in _CLASSES and len(set(filled)) <= len(filled) / 2
    return key not in ("number", "no") and (is_classed or is_named) and not are_answers(cells)


def numbers_rows(heading: str, cells: Sequence[str]) -> bool:
    """Whether a column only counts or codes the rows."""
    key = folded(heading)
    is_distinct = len(set(cells)) == len(cells)
    if key in _ALSO_MEANINGS or key in ("", "n"):
        return is_distinct and all(cell.rstrip(".").isdecimal() for cell in cells)
    return bool(_NUMBERING.fullmatch(key))


def are_answers(cells: Sequence[str]) -> bool:
    """Whether cells say only yes or no, as those of a feature do."""
    said = {cell.casefold() for cell in set(cells) if not is_gap(cell)}
    return bool(said) and said <= _ANSWERS


def are_codes(cells: Sequence[str]) -> bool:
    """Whether cells look like 1, 12, B or "2, 3" and not like words."""
    filled = [cell for cell in cells if not is_gap(cell)]
    return sum(map(bool, map(_CODES.fullmatch, filled))) >= 0.9 * len(filled) > 0
