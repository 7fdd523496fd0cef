"""Word lists made ready for edit distances: one word a meaning, as a string of sounds."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from unicodedata import name as unicode_name

import numpy as np
from numpy.typing import NDArray

from clansqt.core.errors import UserError
from clansqt.core.limits import check_cells
from clansqt.core.memo import remember_last
from clansqt.core.progress import report
from clansqt.core.settings import Settings, option
from clansqt.measures.lexical.sounds import ALPHABETS, NOTATIONS, guessed_notation, transcribed
from clansqt.measures.measure import Comparison, LazyMatrix
from clansqt.measures.sample import Sample
from clansqt.model.arrays import Floats, Rows, places_of, rows_of, starts_of
from clansqt.model.attributes import find_attribute
from clansqt.model.pairs import Kind
from clansqt.model.recipe import Note
from clansqt.model.wordlists import INVENTED, KIND, RECONSTRUCTED, WordLists

LONGEST_WORD = 64
MOST_MEANINGS = 5000
MOST_SOUNDS = 254
"""In one language: the kernels number them in a byte."""
_TABLE_BYTES = 1 << 24

Words = NDArray[np.uint32]


def sounds_option(default: str) -> Any:
    return option(
        default,
        "Sounds",
        "The alphabet in which words are compared. Five classes find distant relatives; "
        "ASJP's sounds or the segments as written tell close dialects apart.",
        choices=ALPHABETS,
    )


def loans_option() -> Any:
    return option(True, "Keep loans", "Also compare words that are marked as borrowed.")


@dataclass(frozen=True)
class WordSettings(Settings):
    sounds: str = sounds_option("classes")
    coverage: float = option(
        70.0, "Least coverage, %", "Leave out lists with under this share of the meanings.", limits=(0, 100)
    )
    loans: bool = loans_option()
    all_kinds: bool = option(False, "All kinds of list", "Keep invented and reconstructed languages too.")
    notation: str | None = option(
        None,
        "Notation",
        "How the forms are written; automatic tells by their look.",
        of=str,
        choices=NOTATIONS,
    )


@dataclass(frozen=True)
class Vocabulary:
    rows: Rows
    notes: tuple[Note, ...]
    meanings: tuple[str, ...]
    forms: NDArray[Any]
    """(languages, meanings): the forms as written."""
    words: Words
    """(languages, meanings): places in `distinct`, 0 for a gap."""
    distinct: list[str]
    """In alphabetical order, so "" is first."""

    @cached_property
    def lengths(self) -> NDArray[np.uint8]:
        return np.fromiter(map(len, self.distinct), np.uint8, len(self.distinct))

    @cached_property
    def spelling(self) -> tuple[NDArray[np.uint32], NDArray[np.int64], int]:
        """The words' sounds end to end, where each word starts, and the number of sounds."""
        signs = np.frombuffer("".join(self.distinct).encode("utf-32-le"), np.uint32)
        sounds = signs - signs.min()
        return sounds, starts_of(self.lengths), int(sounds.max()) + 1

    def walk(self, words: Words) -> tuple[Words, Words, NDArray[np.uint8]]:
        """The words as rows of a table of their own, the steps that fill it, and its rows' lengths."""
        from clansqt.measures.lexical.word_kernels import walk

        is_needed = np.zeros(len(self.distinct), dtype=bool)
        is_needed[0] = is_needed[words] = True
        needed, rows = np.flatnonzero(is_needed), np.empty(len(self.distinct), dtype=np.uint32)
        rows[needed] = np.arange(len(needed))
        return rows[words], walk(*self.spelling[:2], needed), self.lengths[needed]

    def comparison(self, kind: Kind, compute: Callable[..., Floats], *arguments: Any) -> Comparison:
        size, cells = len(self.rows), len(self.meanings) ** 2
        at_once = max(1, _TABLE_BYTES // cells)

        def block(start: int, stop: int, first: int) -> Floats:
            parts = (self.words[column : column + at_once] for column in range(first, size, at_once))
            own = self.words[start:stop]
            return np.hstack([compute(own, self.spelling, *self.walk(part), *arguments) for part in parts])

        matrix = LazyMatrix(size, kind, block, min(1 << 20, (1 << 31) // cells))
        return Comparison(self.rows, matrix, self.notes)

    def word_pairs(self, first: int, second: int) -> tuple[Rows, Floats, Floats, Floats]:
        """For two places in `rows`: the shared meanings, and for all pairs of their words the edit
        distance, the greater length and the summed length."""
        from clansqt.measures.lexical.word_kernels import distance_table

        shared = rows_of((self.words[first] != 0) & (self.words[second] != 0))
        own, other = self.words[first, shared], self.words[second, shared]
        rows, steps, lengths = self.walk(other)
        distances = distance_table(own, self.spelling, steps, len(lengths))[rows].astype(float)
        both = self.lengths[other].astype(float), self.lengths[own].astype(float)
        return shared, distances, np.maximum.outer(*both), np.add.outer(*both)


def vocabulary_of(lists: WordLists, rows: Rows, settings: WordSettings) -> Vocabulary:
    """Remembered, for the bootstrap and for one pair's evidence after another's."""
    return _vocabulary(lists, tuple(rows.tolist()), settings)


@remember_last
def _vocabulary(lists: WordLists, chosen: tuple[int, ...], settings: WordSettings) -> Vocabulary:
    report("Transcribing")
    sample = Sample(lists, np.array(chosen, dtype=np.int32))
    if not settings.all_kinds and (kinds := find_attribute(lists.attributes, KIND)):
        attested = [kinds.text(row).lower() not in (INVENTED, RECONSTRUCTED) for row in chosen]
        reason = "lists as invented or reconstructed. “All kinds of list” (--all-kinds) keeps them."
        sample = sample.keeping(np.array(attested, dtype=bool), reason)
    meanings, forms = lists.meanings, _first_forms(lists, sample.rows, settings.loans)
    sample, words = _in_sounds(sample, forms, settings.notation or lists.notation, settings.sounds)

    least = max(1, math.ceil(settings.coverage * len(meanings) / 100))
    covered = np.count_nonzero(words != "", axis=1) >= least
    advice = "“Least coverage” (--coverage) changes that."
    sample = sample.keeping(covered, f"lists with fewer than {least} of the {len(meanings)} meanings. {advice}")
    words = words[covered]
    cells = words.ravel().tolist()
    distinct = sorted({"", *cells})
    places = {word: place for place, word in enumerate(distinct)}
    numbered = np.fromiter(map(places.__getitem__, cells), np.uint32, len(cells)).reshape(words.shape)
    return Vocabulary(sample.rows, sample.notes, meanings, forms[covered], numbered, distinct)


def _first_forms(lists: WordLists, rows: Rows, with_loans: bool) -> NDArray[Any]:
    """(rows, meanings), with "" for a gap."""
    size = len(lists.meanings)
    if size > MOST_MEANINGS:
        raise UserError(f"{size:,} meanings are more than the limit of {MOST_MEANINGS:,}.")
    check_cells(len(rows), size, "meanings")
    language = places_of(rows, len(lists.names))[lists.forms.language]
    usable = np.flatnonzero((language >= 0) & (with_loans | ~lists.forms.loan))
    cells, firsts = np.unique((language * np.int64(size) + lists.forms.meaning)[usable], return_index=True)
    forms = np.full((len(rows), size), "", dtype=object)
    forms.flat[cells] = lists.forms.texts[usable[firsts]]
    return forms


def _in_sounds(sample: Sample, forms: NDArray[Any], notation: str | None, alphabet: str) -> tuple[Sample, NDArray[Any]]:
    given = forms != ""
    written = forms[given].tolist()
    if notation is None:
        notation = guessed_notation(written)
        label = NOTATIONS[notation].replace("Spelling", "spelling")
        sample = sample.noting(f"The forms were read as {label}. “Notation” (--notation) changes that.")
    transcription = transcribed(written, notation, alphabet)
    if transcription.unmapped:
        symbols = tuple(f"{sign} (U+{ord(sign):04X} {unicode_name(sign, '')})" for sign in transcription.unmapped)
        sample = sample.noting("Symbols that stand for no known sound were skipped.", symbols)
    if "?" in transcription.unmapped and (damaged := tuple(form for form in written if "?" in form.strip("?() "))):
        advice = "A plain CSV from Excel has one for each lost letter; save a workbook or “CSV UTF-8” instead."
        sample = sample.noting(f"Some forms have a ? inside. {advice}", damaged)
    spoken = transcription.words
    if max(map(len, spoken), default=0) > LONGEST_WORD:
        cut = tuple(form for form, word in zip(written, spoken, strict=True) if len(word) > LONGEST_WORD)
        sample = sample.noting(f"{len(cut):,} forms were cut to their first {LONGEST_WORD} sounds.", cut)
        spoken = [word[:LONGEST_WORD] for word in spoken]
    words = forms.copy()
    words[given] = spoken
    if alphabet == "segments":
        for row, own in zip(sample.rows, words, strict=True):
            if len(set("".join(own))) > MOST_SOUNDS:
                name = sample.dataset.names[row]
                raise UserError(f"“{name}” has more than {MOST_SOUNDS} segments. Choose other “Sounds”.")
    return sample, words
