"""Word lists: forms, cognate judgements or both, for languages × meanings."""

import re
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from functools import cache
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clansqt.model.arrays import Rows, as_rows, mask_of
from clansqt.model.attributes import Attribute
from clansqt.model.cells import GAPS, LINE_BREAK, coded, coded_loosely
from clansqt.model.dataset import Dataset

KIND = "kind"
"""The attribute that tells invented and reconstructed lists from attested ones."""
INVENTED, RECONSTRUCTED, ATTESTED = "invented", "reconstructed", "attested"
UNIQUE = ""
"""The judgement that a form is cognate with nothing."""

_REMARK = re.compile(
    r"""
    (?: (?<![^\s\0]) \( [^()\0]* \)           # (to) drink
      | \( [^()\0]* [.\ ] [^()\0]* \)         # Hund(m.), but not han(d)
      | (?<=[^\s,;/\0]) \ +                   # Only behind a form, since [hʊnt] alone is one:
        (?: \[ [^][\0]* \] | \{ [^{}\0]* \} | [‘“„«"] [^‘’“”«»"\0]{2,} [’”“»"] | '[a-z\ ,.]{3,}'
          | [<←] \ [^,;\0]* )                 # < Lat. canis
    ) (?![^\s,;/\0])
    """,
    re.VERBOSE,
)
_TWO_CONSONANTS = re.compile("([pbtdʈɖkg])([fvszʃʒɕʑʂʐɬɮpbx])")
_NEGATIVE = re.compile(r"\s*-\d")
_NOT_A_LOAN = GAPS | {"0", "0.0", "false", "no", "n", "f", "na"}


@dataclass(frozen=True, eq=False)
class Entries:
    """Texts filed under a language and a meaning, in the order of the source."""

    language: Rows
    meaning: Rows
    texts: NDArray[Any]
    loan: NDArray[np.bool_]

    @classmethod
    def of(cls, language: ArrayLike, meaning: ArrayLike, texts: Sequence[str], loan: ArrayLike = False) -> "Entries":
        loans = np.broadcast_to(np.asarray(loan, dtype=bool), len(texts))
        return cls(as_rows(language), as_rows(meaning), np.fromiter(texts, object, len(texts)), loans)

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, which: NDArray[Any]) -> "Entries":
        return Entries(self.language[which], self.meaning[which], self.texts[which], self.loan[which])

    def by_meaning(self, language: int) -> dict[int, list[str]]:
        own = self.take(self.language == language)
        texts: dict[int, list[str]] = {}
        for meaning, text in zip(own.meaning.tolist(), own.texts, strict=True):
            texts.setdefault(meaning, []).append(text)
        return texts


NO_ENTRIES = Entries.of([], [], [])


@dataclass(frozen=True, eq=False, kw_only=True)
class WordLists(Dataset):
    meanings: tuple[str, ...]
    forms: Entries = NO_ENTRIES
    judgements: Entries = NO_ENTRIES
    """Each names a cognate set within its meaning, or is `UNIQUE`."""
    notation: str | None = None
    """"asjp", "ipa" or "spelling", where the format says."""

    @property
    def measures(self) -> tuple[str, ...]:
        by_form = ("words", "ldn", "ldnd")
        if not len(self.judgements):
            return by_form
        return ("cognates", *by_form) if len(self.forms) else ("cognates",)

    @property
    def summary(self) -> str:
        counts = {
            "languages": len(self.names),
            "meanings": len(self.meanings),
            "forms": len(self.forms),
            "cognate judgements": len(self.judgements),
        }
        return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)


def word_lists(
    names: Sequence[str],
    language: ArrayLike,
    meanings: Sequence[str],
    forms: Sequence[str] | None = None,
    cognates: Sequence[str] | None = None,
    loans: Sequence[str] | None = None,
    attributes: Sequence[Attribute] = (),
    unjudged: Set[str] = GAPS | {"0"},
) -> WordLists:
    """From the columns of a long spreadsheet. `language` holds each row's place in `names`.

    `unjudged` are the labels that name no cognate set; 0 is LingPy's.
    """
    labels, meaning = coded_loosely(meanings)
    loan = np.zeros(len(meaning), dtype=bool) if loans is None else marks_loan(loans)
    if forms is not None and _are_segmented(forms):
        forms = from_segments(forms)
    judgements = NO_ENTRIES
    if cognates is not None:
        attested = _where(forms or [""] * len(meaning), lambda form: form.strip() not in GAPS)
        judgements = _judged(Entries.of(language, meaning, cognates, loan), attested, unjudged)
        loan = loan | _where(cognates, _NEGATIVE.match)
    words = NO_ENTRIES
    if forms is not None:
        words = typed_forms(Entries.of(language, meaning, forms, loan))
    return WordLists(
        names=tuple(names), attributes=tuple(attributes), meanings=labels, forms=words, judgements=judgements
    )


def _are_segmented(forms: Sequence[str]) -> bool:
    """Whether spaces part sounds, as in "t ʌ ŋ", and not words."""
    sample = [form.split() for form in forms[:: len(forms) // 1000 + 1] if form.strip() not in GAPS]
    parts = [part for form in sample for part in form]
    return len(parts) > 2 * len(sample) and sum(len(part) == 1 for part in parts) > len(parts) / 2


def from_segments(cells: Sequence[str]) -> list[str]:
    """Space-separated segments as plain IPA: an affricate is tied, and of "written/sound" the sound stays."""
    sound = cache(lambda segment: _TWO_CONSONANTS.sub("\\1\u0361\\2", segment.rpartition("/")[2] or segment))
    return ["".join(map(sound, cell.split())) for cell in cells]


def marks_loan(cells: Sequence[str]) -> NDArray[np.bool_]:
    return _where(cells, lambda cell: cell.strip().lower() not in _NOT_A_LOAN)


def _where(cells: Sequence[str], holds: Callable[[str], object]) -> NDArray[np.bool_]:
    return np.fromiter(map(cache(holds), cells), bool, len(cells))


def typed_forms(cells: Entries) -> Entries:
    """`variants`, with the remarks that people add. In ASJP's own files, quotes and tildes are modifiers."""
    texts = [_REMARK.sub("", cell).replace(" ~ ", ",") if " " in cell or "(" in cell else cell for cell in cells.texts]
    return variants(Entries.of(cells.language, cells.meaning, texts, cells.loan))


def variants(cells: Entries, gaps: Set[str] = GAPS) -> Entries:
    """One entry a form: `,` `;` `/` separate variants, `%` marks a loan, and gaps go."""
    if not len(cells):
        return cells
    joined = "\0".join(cells.texts)
    if joined.count("\0") >= len(cells):
        joined = "\0".join(cell.replace("\0", "") for cell in cells.texts)
    # In a list that is written in capitals, NA is a word.
    gaps = gaps - {"NA"} if joined.isupper() else gaps
    joined = re.sub(r"\0 *(?:#?N/A|n/a) *(?=\0)", "\0", f"\0{joined}\0")[1:-1]
    for separator in f";/\n{LINE_BREAK}":
        joined = joined.replace(separator, ",")
    signs = np.frombuffer(joined.encode(errors="replace"), np.uint8)
    cell = np.cumsum(np.append(False, signs[(signs == 0) | (signs == ord(","))] == 0))
    distinct, codes = coded(joined.replace("\0", ",").split(","))
    tidy = [form.strip() for form in distinct]
    marked = np.array([form[:1] == "%" for form in tidy])
    texts = np.fromiter((form.lstrip("% ") for form in tidy), object, len(tidy))
    kept = np.array([text not in gaps for text in texts])[codes]
    cell, codes = cell[kept], codes[kept]
    return Entries(cells.language[cell], cells.meaning[cell], texts[codes], cells.loan[cell] | marked[codes])


def _judged(cells: Entries, attested: NDArray[np.bool_], unjudged: Set[str]) -> Entries:
    """One entry a cognate set. A negative number marks a loan.

    Beside an attested form, in a meaning that has been judged, an empty cell means cognate with nothing.
    """
    distinct, codes = coded(cells.texts.tolist())
    sets = [[label for label in _labels_in(cell) if label not in unjudged] for cell in distinct]
    sizes = np.array([len(each) for each in sets], dtype=np.intp)
    is_empty = np.array([not cell.strip() for cell in distinct], dtype=bool)[codes]
    judged_meanings = mask_of(cells.meaning[sizes[codes] > 0], cells.meaning.max(initial=0) + 1)
    alone = np.flatnonzero(is_empty & attested & judged_meanings[cells.meaning])
    labels = np.array([*(label for each in sets for label in each), UNIQUE], dtype=object)
    negative = np.array([label[:1] == "-" for label in labels], dtype=bool)
    ends = np.cumsum(sizes)[codes]
    label = np.append(ranges(ends - sizes[codes], ends), np.full(len(alone), -1))
    source = cells.take(np.append(np.repeat(np.arange(len(cells)), sizes[codes]), alone))
    return Entries(source.language, source.meaning, labels[label], source.loan | negative[label])


def ranges(starts: NDArray[Any], ends: NDArray[Any]) -> NDArray[np.intp]:
    """All of `range(start, end)`, one after the other."""
    counts = ends - starts
    return np.repeat(ends - np.cumsum(counts), counts) + np.arange(counts.sum())


def _labels_in(cell: str) -> list[str]:
    if cell.strip() in GAPS:
        return []
    cell = normalize("NFKC", cell)
    labels = re.split(r"[\s+&|]+" if re.fullmatch(r"[-\d\s+&|]*\d\s*", cell) else f"[,;/\n{LINE_BREAK}]", cell)
    # Spreadsheets write 1 as 1.0, and a doubt, as in 1?, names no other set.
    return [re.sub(r"(?<=\d)\.0+$|(?<=\w) *(?:\?|\(\?\))$", "", label.strip()) for label in labels]
