"""Statistical language signatures (Turchi & Cristianini): digram frequencies and their odds ratios."""

import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from clansqt.core.errors import UserError
from clansqt.core.progress import in_blocks
from clansqt.core.settings import Settings, option
from clansqt.measures.measure import Comparison, Evidence, LazyMatrix, Measure
from clansqt.measures.sample import Sample
from clansqt.model.arrays import Floats, Rows
from clansqt.model.pairs import Kind
from clansqt.model.texts import Texts

MOST_CELLS = 200_000_000
"""Texts × distinct digrams."""
_LATIN = " abcdefghijklmnopqrstuvwxyz"
_SHOWN_DIGRAMS = 100


def _distance_option(default: str) -> Any:
    choices = {"frobenius": "Frobenius", "mean": "Mean absolute difference"}
    return option(default, "Distance", "How two signatures are compared.", choices=choices)


@dataclass(frozen=True)
class DigramSettings(Settings):
    distance: str = _distance_option("frobenius")
    alphabet: str = option(
        "latin",
        "Alphabet",
        "Fold all letters to a–z, which makes scripts comparable, or keep the texts' own letters.",
        choices={"latin": "Folded to a–z", "own": "The texts' own"},
    )


@dataclass(frozen=True)
class OddsSettings(DigramSettings):
    distance: str = _distance_option("mean")


@dataclass(frozen=True)
class Digrams:
    alphabet: str
    """The space first."""
    codes: NDArray[np.intp]
    """Each column's digram, as first × len(alphabet) + second, ascending."""
    counts: Floats
    """(texts, columns)."""

    def signatures(self, as_odds: bool) -> Floats:
        shares = self.counts / self.counts.sum(axis=1, keepdims=True).clip(1)
        if not as_odds or not shares.size:
            return shares
        first, second = np.divmod(self.codes, len(self.alphabet))
        leading, starts = np.unique(first, return_index=True)
        letters = np.zeros((len(shares), len(self.alphabet)))
        letters[:, leading] = np.add.reduceat(shares, starts, axis=1)
        expected = letters[:, first] * letters[:, second]
        return np.divide(shares, expected, out=np.zeros_like(shares), where=expected > 0)


def count_digrams(texts: Sequence[str], own_letters: bool) -> Digrams:
    from clansqt.measures.signature_kernels import digrams_of, mark_signs

    if own_letters:
        texts = [unicodedata.normalize("NFC", text.lower()) for text in texts]
    seen = np.zeros(sys.maxunicode + 1, dtype=bool)
    for text in texts:
        mark_signs(_code_points(text), seen)
    points = np.flatnonzero(seen)
    spelt = [_letters_of(chr(point), own_letters) for point in points]
    alphabet = "".join(sorted({" ", *"".join(spelt)})) if own_letters else _LATIN
    starts = np.zeros(points.max(initial=0) + 2, dtype=np.int32)
    starts[points + 1] = [len(letters) for letters in spelt]
    symbols = np.searchsorted(_code_points(alphabet), _code_points("".join(spelt)))
    spelling = np.cumsum(starts, dtype=np.int32), symbols, int(starts.max()), len(alphabet)

    def count(start: int, stop: int) -> list[Any]:
        each = (digrams_of(_code_points(text), *spelling) for text in texts[start:stop])
        if own_letters:
            return [np.unique(digrams, return_counts=True) for digrams in each]
        return [np.bincount(digrams, minlength=len(_LATIN) ** 2) for digrams in each]

    counted = [each for block in in_blocks("Counting digrams", len(texts), 64, count) for each in block]
    if not own_letters:
        codes = np.arange(len(_LATIN) ** 2)
        return Digrams(alphabet, codes, np.array(counted, dtype=float).reshape(len(texts), len(codes)))
    codes = np.unique(np.concatenate([np.empty(0, np.intp), *(digrams for digrams, _ in counted)]))
    if len(texts) * len(codes) > MOST_CELLS:
        raise UserError(
            f"{len(texts):,} texts × {len(codes):,} digrams are more than the limit of {MOST_CELLS:,}. "
            "Fold the alphabet to a–z, or choose fewer texts."
        )
    counts = np.zeros((len(texts), len(codes)))
    for row, (digrams, times) in zip(counts, counted, strict=True):
        row[np.searchsorted(codes, digrams)] = times
    return Digrams(alphabet, codes, counts)


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def _letters_of(sign: str, own_letters: bool) -> str:
    """Letters, with their combining marks, and spaces."""
    signs = sign if own_letters else anyascii(sign).lower()
    kept = (each for each in signs if each.isspace() or unicodedata.category(each)[0] in "LM")
    return "".join(" " if each.isspace() else each for each in kept)


def compare(texts: Texts, rows: Rows, settings: DigramSettings) -> Comparison:
    from clansqt.measures.signature_kernels import summed_differences

    digrams = count_digrams([texts.texts[row] for row in rows], settings.alphabet == "own")
    has_any = digrams.counts.any(axis=1)
    sample = Sample(texts, rows).keeping(has_any, "texts without two letters.")
    as_odds, squared = isinstance(settings, OddsSettings), settings.distance == "frobenius"
    if squared and not as_odds:
        return Comparison(sample.rows, _frobenius_of_shares(digrams.counts[has_any]), sample.notes)
    signatures = np.ascontiguousarray(digrams.signatures(as_odds)[has_any])

    def block(start: int, stop: int, first: int) -> Floats:
        sums = summed_differences(signatures[start:stop], signatures[first:], squared)
        return np.sqrt(sums) if squared else sums / len(digrams.alphabet) ** 2

    matrix = LazyMatrix(len(signatures), Kind.DISTANCE, block, (1 << 29) // max(len(digrams.codes), 512))
    return Comparison(sample.rows, matrix, sample.notes)


def _frobenius_of_shares(counts: Floats) -> LazyMatrix:
    """By one matrix product of the counts, which is exact, so that equal texts are at 0."""
    totals = counts.sum(axis=1)
    squares = np.einsum("ij,ij->i", counts, counts) / (totals * totals)

    def block(start: int, stop: int, first: int) -> Floats:
        products = counts[start:stop] @ counts[first:].T
        products /= np.outer(totals[start:stop] / -2, totals[first:])
        products += np.add.outer(squares[start:stop], squares[first:])
        return np.sqrt(products.clip(0, out=products), out=products)

    return LazyMatrix(len(counts), Kind.DISTANCE, block)


def evidence(texts: Texts, rows: Rows, settings: DigramSettings, first: int, second: int) -> Evidence:
    digrams = count_digrams([texts.texts[first], texts.texts[second]], settings.alphabet == "own")
    as_odds = isinstance(settings, OddsSettings)
    signatures = digrams.signatures(as_odds)
    terms = np.abs(signatures[0] - signatures[1]) ** (2 if settings.distance == "frobenius" else 1)
    largest = np.argsort(-terms, kind="stable")[: min(_SHOWN_DIGRAMS, np.count_nonzero(terms))]
    letters = digrams.alphabet.replace(" ", "␣")
    table = tuple(
        (
            "".join(letters[symbol] for symbol in divmod(digrams.codes[each], len(letters))),
            *(f"{value:.2f}" if as_odds else f"{value:.2%}" for value in signatures[:, each]),
            f"{terms[each] / terms.sum():.1%}",
        )
        for each in largest
    )
    what = "odds ratios" if as_odds else "frequencies"
    return Evidence(
        f"The digrams whose {what} differ most." if table else f"Their digram {what} are the same.",
        ("Digram", texts.names[first], texts.names[second], "Part of the difference"),
        table,
    )


MEASURES = (
    Measure(
        "digrams",
        "Digram frequencies",
        "The distance between two texts' frequencies of letter pairs.",
        DigramSettings,
        compare,
        evidence,
    ),
    Measure(
        "odds",
        "Digram odds ratios",
        "Like digram frequencies, with each relative to what its two letters' frequencies predict.",
        OddsSettings,
        compare,
        evidence,
    ),
)
