from itertools import permutations

import pytest

from clansqt.workflows.evidence import evidence
from clansqt.workflows.recompute import recompute
from tests.support.typed_files import COGNATES, WORDS, opened, written


def test_an_edited_source_is_reported_until_the_map_is_recomputed(tmp_path):
    document = opened(tmp_path, COGNATES)
    pair = document.names.index("English"), document.names.index("German")
    written(tmp_path, "data.csv", COGNATES.replace("English,Germanic,1,1,1,1", "English,Germanic,1,1,1,2"))
    assert evidence(document, *pair).summary.startswith("The source data now gives 0 where the map has 0.2.")
    assert "source data" not in evidence(recompute(document), *pair).summary


@pytest.mark.parametrize("measure", ["cognates", "words", "ldn", "ldnd"])
def test_a_reordered_source_gives_no_warning(tmp_path, measure):
    document = opened(tmp_path, WORDS, measure=measure)
    header, *rows = WORDS.splitlines()
    written(tmp_path, "data.csv", "\n".join([header, *reversed(rows)]))
    for pair in permutations(range(document.size), 2):
        assert "source data" not in evidence(document, *pair).summary
