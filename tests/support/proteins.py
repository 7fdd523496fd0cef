"""Simulated proteins for tests and benchmarks."""

import numpy as np

from clansqt.measures.search.scoring import LETTERS, SCORINGS
from clansqt.measures.search.statistics import BACKGROUND

_SHARES = BACKGROUND / BACKGROUND.sum()
_BLOSUM62 = SCORINGS["BLOSUM62"]
_REPLACEMENTS = (_SHARES * np.exp(_BLOSUM62.ungapped[0] * _BLOSUM62.matrix[:20, :20])).cumsum(axis=1)


def _text(codes):
    return "".join(LETTERS[code] for code in codes)


def random_protein(random, length):
    return _text(random.choice(20, length, p=_SHARES))


def descendant(random, ancestor, change):
    """With about this share of residues redrawn by BLOSUM62's odds, and a few insertions and deletions."""
    codes = np.array([LETTERS.index(letter) for letter in ancestor])
    odds = _REPLACEMENTS[codes]
    redrawn = (odds < random.random((len(codes), 1)) * odds[:, -1:]).sum(axis=1)
    sequence = _text(np.where(random.random(len(codes)) < change, redrawn, codes))
    for place in random.integers(len(sequence), size=random.poisson(change * len(sequence) / 60)):
        size = random.geometric(0.35)
        inserted, deleted = (random_protein(random, size), 0) if random.random() < 0.5 else ("", size)
        sequence = sequence[:place] + inserted + sequence[place + deleted :]
    return sequence


def protein_families(count=3, members=6, length=90, change=(0.1, 0.4), seed=0):
    """Names and sequences, one family after the other. Lengths vary around `length`."""
    random = np.random.default_rng(seed)
    names, sequences = [], []
    for family in range(count):
        ancestor = random_protein(random, int(length * random.lognormal(0, 0.3)))
        names += (f"F{family}_{member} protein [Organism {family}]" for member in range(members))
        sequences += (descendant(random, ancestor, random.uniform(*change)) for _ in range(members))
    return names, sequences


def fasta_file(path, names, sequences):
    path.write_text("".join(f">{name}\n{each}\n" for name, each in zip(names, sequences, strict=True)), "utf-8")
    return path


TAXA = (
    (1, 1, "no rank", "root"),
    (2, 1, "domain", "Bacteria"),
    (3, 2, "phylum", "Bacillota"),
    (4, 3, "genus", "Bacillus"),
    (5, 4, "species", "Bacillus subtilis"),
    (6, 3, "species", "[Clostridium] innocuum"),
    (7, 1, "superkingdom", "Eukaryota"),
    (8, 7, "phylum", "Chordata"),
    (9, 8, "genus", "Homo"),
    (9606, 9, "species", "Homo sapiens"),
    (10, 7, "phylum", "Arthropoda"),
    (11, 10, "genus", "Bacillus"),
)
SYNONYMS = ((9606, "human"), (5, '"Vibrio subtilis" Ehrenberg 1835'), (5, '"never closed'), (6, "NA"))


def taxdump(folder, taxa=TAXA, synonyms=SYNONYMS):
    """NCBI's three files, with (id, parent, rank, name) for each taxon. The retired id 99 is now 9606."""
    names = [(taxon, name, "", "synonym") for taxon, name in synonyms]
    names += ((taxon, name, "", "scientific name") for taxon, _, _, name in taxa)
    nodes = ((taxon, parent, rank, "", 0) for taxon, parent, rank, _ in taxa)
    folder.mkdir(exist_ok=True)
    for title, rows in ("names", names), ("nodes", nodes), ("merged", [(99, 9606)]):
        (folder / f"{title}.dmp").write_text("".join("\t|\t".join(map(str, row)) + "\t|\n" for row in rows), "utf-8")
    return folder
