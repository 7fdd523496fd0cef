"""Invented translations whose true word links are known."""

import os

import numpy as np

from clansqt.model.parallel import Bitext


def meanings(verses, vocabulary=150, longest=12, seed=0):
    """For each verse, some distinct numbers. Low ones are commoner."""
    random = np.random.default_rng(seed)
    lengths = random.integers(3, longest, verses).tolist()
    return [list(dict.fromkeys((vocabulary ** random.random(each)).astype(int).tolist())) for each in lengths]


def word(meaning, language):
    return "".join(chr(97 + (meaning * 7919 + language * 131) // 26**place % 26) for place in range(4))


def reordered(verse, language):
    """Language 0 keeps the order, and language k turns the first k + 1 words around."""
    return verse[: language + 1][::-1] + verse[language + 1 :]


def translated(verses, language):
    return [[word(meaning, language) for meaning in reordered(verse, language)] for verse in verses]


def bitext(verses, first=0, second=2):
    ids = [f"GEN.1.{number + 1}" for number in range(len(verses))]
    return Bitext(ids, translated(verses, first), translated(verses, second))


def write_verses(path, sentences, book="GEN"):
    path.write_text("".join(f"{book}.1.{k} {' '.join(words)}\n" for k, words in enumerate(sentences, 1)), "utf-8")
    return path


def write_translations(folder, count=3, verses=250, **options):
    folder.mkdir(exist_ok=True)
    content = meanings(verses, **options)
    return [write_verses(folder / f"text{k}.txt", translated(content, k)) for k in range(count)]


class Parcel:
    """Counts how often it has arrived in the current process."""

    arrivals = 0

    def __reduce__(self):
        return _arrive, ()


def _arrive():
    Parcel.arrivals += 1
    return Parcel()


def arrivals_here(parcel, start, stop):
    return start, os.getpid(), Parcel.arrivals
