"""The gold word links of the HLT-NAACL 2003 shared task, and the alignment error rate against them."""

import re

import numpy as np

from clansqt.formats.files import gather
from clansqt.formats.parallel.corpus import read_pair
from clansqt.model.parallel import Bitext, OutsideLinks, translations_of
from clansqt.model.tokens import bitext_of, spaced, without_punctuation

GOLD_SETS = {"enfr": ("English-WEB", "French"), "roen": ("Romanian", "English-WEB")}
"""The Bibles that the aligner is trained on, together with the gold sentences."""


def bible_pair(folder, first, second):
    files = [gather([folder / f"{name}.txt.xz"])[0] for name in (first, second)]
    return bitext_of(*translations_of(read_pair(*files), (0, 1)))


def gold_set(data, name):
    """The gold sentences followed by the Bibles' verses, and the sure and possible links of the former."""
    folder = data / "bibles"
    lines = (folder / "alignments" / f"{name}.src-tgt").read_text("utf-8").splitlines()
    sides = zip(*([side.split() for side in line.split("|||")] for line in lines), strict=True)
    links = (folder / "alignments" / f"{name}.gold").read_text().splitlines()
    sure, possible = (
        np.array([(k, int(i) - 1, int(j) - 1) for k, line in enumerate(links) for i, j in re.findall(kind, line)])
        for kind in (r"(\d+)-(\d+)", r"(\d+)[-p](\d+)")
    )
    gold = without_punctuation(OutsideLinks(Bitext(list(map(str, range(len(lines)))), *sides), [sure, possible]))
    words = ([[spaced(token).strip() for token in line] for line in side] for side in gold.bitext[1:])
    bibles = bible_pair(folder, *GOLD_SETS[name])
    whole = Bitext._make([*ours, *theirs] for ours, theirs in zip((gold.bitext.ids, *words), bibles, strict=True))
    return whole, [set(map(tuple, rows.tolist())) for rows in gold.directions]


def error_rate(alignment, gold, *, held_out):
    """The aligner's constants were chosen on the even sentences. The odd ones are held out."""
    sentences = [(place, int(id)) for place, id in enumerate(alignment.bitext.ids) if id.isdecimal()]
    found = {(sentence, *link) for place, sentence in sentences for link in alignment.links_of(place)}
    found, sure, possible = ({link for link in each if link[0] % 2 == held_out} for each in (found, *gold))
    return 1 - (len(found & sure) + len(found & possible)) / (len(found) + len(sure))
