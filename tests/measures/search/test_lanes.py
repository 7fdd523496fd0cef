import numpy as np
import pytest

from clansqt.measures.search.lanes import LANES, gapless_scores, gapped_scores
from clansqt.measures.search.scoring import SCORINGS, encode
from clansqt.model.arrays import as_rows
from tests.support.proteins import descendant, random_protein


def gotoh(query, target, matrix, opening, extension):
    best, above, down = 0, [0] * (len(target) + 1), [0] * (len(target) + 1)
    for letter in query:
        row, across = [0], 0
        for place, other in enumerate(target, 1):
            across = max(across - extension, row[-1] - opening)
            down[place] = max(down[place] - extension, above[place] - opening)
            row.append(max(0, above[place - 1] + matrix[letter][other], across, down[place]))
        best, above = max(best, *row), row
    return best


@pytest.mark.parametrize("scoring", SCORINGS.values(), ids=SCORINGS)
def test_scores_are_those_of_the_textbook_recurrence(scoring):
    random = np.random.default_rng(1)
    ancestor = random_protein(random, 70)
    relatives = [descendant(random, ancestor, 0.6)[: random.integers(1, 70)] for _ in range(LANES - 3)]
    texts = [ancestor, "W", "ACDXXB*ZUOJ", *relatives]
    sequences, matrix = encode(texts), scoring.matrix.tolist()
    codes = [encode([text]).codes.tolist() for text in texts]
    queries, targets = as_rows([0, 1, 2, 5]), as_rows(random.permutation(LANES))

    def expected(*costs):
        return [[gotoh(codes[query], codes[target], matrix, *costs) for target in targets] for query in queries]

    gapped = expected(scoring.opening, scoring.extension)
    assert gapped_scores(sequences, queries, targets, scoring).tolist() == gapped
    assert (gapless_scores(sequences, queries, targets, scoring) == np.minimum(expected(10**6, 0), 255)).all()


def test_scores_saturate_instead_of_wrapping():
    sequences, first, second = encode(["W" * 4000] * 2), as_rows([0]), as_rows([1])
    assert gapped_scores(sequences, first, second, SCORINGS["BLOSUM62"]).item() == 32767
    assert gapless_scores(sequences, first, second, SCORINGS["BLOSUM62"]).item() == 255
