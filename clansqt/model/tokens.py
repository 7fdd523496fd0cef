"""What counts as a word in a parallel text."""

import unicodedata

import numpy as np
import regex

from clansqt.model.arrays import starts_of
from clansqt.model.parallel import Bitext, OutsideLinks, Translation

# Zero-width space, the Ethiopic word space and the Tibetan syllable dots stand where others put a space.
_SEPARATORS = regex.compile("[\u200b\u1361\u0f0b\u0f0c]")
_DROPPED = regex.compile(r"[^\p{L}\p{M}\p{N}\s]+")
_SPACELESS = regex.compile(
    r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}\p{Javanese}\p{Balinese}\p{Line_Break=Complex_Context}]\p{M}*)"
)


def spaced(text: str) -> str:
    """In lower case, without punctuation and symbols, and with white space between the words.

    In a script written without spaces, each character with its marks is a word. Lines stay lines.
    """
    plain = _DROPPED.sub("", _SEPARATORS.sub(" ", text)).lower()
    return " ".join(_SPACELESS.split(unicodedata.normalize("NFC", plain)))


def words_by_verse(translation: Translation) -> dict[str, list[str]]:
    """Verses without words are left out."""
    verses = map(str.split, spaced(translation.text).split("\n"))
    return {verse: words for verse, words in zip(translation.ids, verses, strict=False) if words}


def bitext_of(first: Translation, second: Translation) -> Bitext:
    """The verses with words in both, in the order of the first."""
    left, right = words_by_verse(first), words_by_verse(second)
    ids = [verse for verse in left if verse in right]
    return Bitext(ids, [left[verse] for verse in ids], [right[verse] for verse in ids])


def without_punctuation(outside: OutsideLinks) -> OutsideLinks:
    """Drop the tokens that hold no letter or digit, with their links. The others stay as they were split."""
    sides, directions = [], [rows.copy() for rows in outside.directions]
    for column, verses in enumerate(outside.bitext[1:], 1):
        tokens = [token for verse in verses for token in verse]
        punctuation = {token for token in set(tokens) if not spaced(token).strip()}
        is_word = np.array([token not in punctuation for token in tokens], dtype=bool)
        words_before, starts = starts_of(is_word), np.cumsum([0, *map(len, verses)])
        for rows in directions:
            start = starts[rows[:, 0]]
            place = start + rows[:, column]
            rows[:, column] = np.where(is_word[place], words_before[place] - words_before[start], -1)
        sides.append([[token for token in verse if token not in punctuation] for verse in verses])
    return OutsideLinks(Bitext(outside.bitext.ids, *sides), [rows[rows.min(axis=1) >= 0] for rows in directions])
