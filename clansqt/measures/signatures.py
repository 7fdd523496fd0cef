"""Statistical language signatures (Turchi & Cristianini): digram frequencies and their odds ratios."""

import sys
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from clansqt.core.limits import check_cells
from clansqt.core.progress import in_blocks
from clansqt.core.settings import Settings, option
from clansqt.measures.measure import Comparison, Evidence, LazyMatrix, Measure
from clansqt.measures.sample import Sample
from clansqt.model.arrays import Floats, Rows
from clansqt.model.pairs import Kind
from clansqt.model.texts import Texts

_LATIN = " abcdefghijklmnopqrstuvwxyz"
_CODE_POINTS = sys.maxunicode + 1
_TEXTS_AT_ONCE = 32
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
    count = _own_digrams if own_letters else _latin_digrams

    def count_block(start: int, stop: int) -> list[Any]:
        return [count(spelt) for spelt in _spelt(texts[start:stop], own_letters)]

    blocks = in_blocks("Counting digrams", len(texts), _TEXTS_AT_ONCE, count_block)
    counted = [each for block in blocks for each in block]
    if not own_letters:
        counts = np.array(counted, dtype=float)
        used = np.flatnonzero(counts.any(axis=0))
        return Digrams(_LATIN, used, counts[:, used])
    distinct = np.unique(np.concatenate([digrams for digrams, _ in counted]))
    check_cells(len(texts), len(distinct), "digrams", "Fold the alphabet to a–z, or choose fewer texts.")
    counts = np.zeros((len(texts), len(distinct)))
    for row, (digrams, times) in zip(counts, counted, strict=True):
        row[np.searchsorted(distinct, digrams)] = times
    letters = np.array(np.divmod(distinct, _CODE_POINTS))
    points = np.union1d(letters, [0])
    first, second = np.searchsorted(points, letters)
    return Digrams(" " + "".join(map(chr, points[1:])), first * len(points) + second, counts)


def _spelt(texts: Sequence[str], own_letters: bool) -> Iterator[NDArray[np.uint32]]:
    """Each text's letters, as code points or as places in a–z, with 0 for the space."""
    from clansqt.measures.signature_kernels import signs_in, spell

    if own_letters:
        texts = [unicodedata.normalize("NFC", text.lower()) for text in texts]
    signs = _code_points("".join(texts))
    seen = signs_in(signs)
    letters = [_letters_of(chr(point), own_letters) for point in np.flatnonzero(seen).tolist()]
    lengths = np.zeros(len(seen) + 1, dtype=np.uint32)
    lengths[1:][seen] = [len(each) for each in letters]
    starts, points = np.cumsum(lengths, dtype=np.uint32), _code_points("".join(letters))
    symbols = np.where(points == ord(" "), 0, points if own_letters else points - (ord("a") - 1))
    spelt = np.empty(max(map(len, texts)) * int(lengths.max()) + 1, dtype=np.uint32)
    for text in np.split(signs, np.cumsum([len(text) for text in texts[:-1]], dtype=np.intp)):
        yield spelt[: spell(text, starts, symbols, spelt)]


def _latin_digrams(spelt: NDArray[np.uint32]) -> NDArray[np.int64]:
    from clansqt.measures.signature_kernels import count_pairs

    counts = np.zeros((len(_LATIN), len(_LATIN)), dtype=np.int64)
    count_pairs(spelt, counts)
    return counts.ravel()


def _own_digrams(spelt: NDArray[np.uint32]) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    return np.unique(spelt[:-1] * np.int64(_CODE_POINTS) + spelt[1:], return_counts=True)


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


@cache
def _letters_of(sign: str, own_letters: bool) -> str:
    """Letters, with their combining marks, and spaces."""
    signs = sign if own_letters else anyascii(sign).lower()
    kept = (each for each in signs if each.isspace() or unicodedata.category(each)[0] in "LM")
    return "".join(" " if each.isspace() else each for each in kept)


def compare(texts: Texts, rows: Rows, settings: DigramSettings) -> Comparison:
    from clansqt.measures.signature_kernels import summed_differences

    digrams = count_digrams([texts.texts[row] for row in rows], settings.alphabet == "own")
    has_any = digrams.counts.sum(axis=1) > 0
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
    from clansqt.measures.signature_kernels import distances_of_shares

    totals, own_products = counts.sum(axis=1), np.einsum("ij,ij->i", counts, counts)
    squares = own_products / (totals * totals)
    # Single precision is twice as fast, and exact while the products stay below 2²⁴.
    factors = counts.astype(np.float32) if own_products.max() < 1 << 24 else counts

    def block(start: int, stop: int, first: int) -> Floats:
        return distances_of_shares(factors[start:stop] @ factors[first:].T, totals, squares, start, first)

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
