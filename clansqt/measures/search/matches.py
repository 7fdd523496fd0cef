"""Where and how one sequence matches others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyopal
from numpy.typing import NDArray
from scoring_matrices import ScoringMatrix

from clansqt.core.progress import in_blocks
from clansqt.measures.search.scoring import LETTERS, Scoring, spelled
from clansqt.model.arrays import Rows, as_rows

MAX_TRACED_CELLS = 30_000_000
"""A traceback takes 12 bytes for each pair of residues."""


@dataclass(frozen=True)
class Match:
    """The best local alignment. Ranges count from 0 and exclude their end."""

    query: range
    target: range


@dataclass(frozen=True, eq=False)
class Coverage:
    """Which stretch of a query each of its hits covers."""

    length: int
    rows: Rows
    starts: Rows
    stops: Rows

    def depth(self, among: NDArray[np.bool_] | slice = slice(None)) -> NDArray[np.intp]:
        """How many of the hits cover each residue."""
        opened, closed = (np.bincount(ends[among], minlength=self.length + 1) for ends in (self.starts, self.stops))
        return np.cumsum(opened - closed)[:-1]

    def covering(self, start: int, stop: int) -> Rows:
        """The hits that cover at least half of the region, or lie at least half inside it."""
        shared = np.minimum(self.stops, stop) - np.maximum(self.starts, start)
        return self.rows[(shared > 0) & (2 * shared >= np.minimum(self.stops - self.starts, stop - start))]


def _aligner(scoring: Scoring) -> pyopal.Aligner:
    matrix = ScoringMatrix(scoring.matrix.tolist(), alphabet=LETTERS)
    return pyopal.Aligner(matrix, gap_open=scoring.opening, gap_extend=scoring.extension)


def exact_score(query: str, target: str, scoring: Scoring) -> int:
    [result] = _aligner(scoring).align(query, pyopal.Database([target], LETTERS))
    return result.score


def best_matches(query: str, targets: Sequence[str], scoring: Scoring) -> list[Match | None]:
    """Finds each end, and then the start by aligning backwards from it, so that memory stays small."""
    aligner, query = _aligner(scoring), spelled(query)
    # Opal's results are undefined for an empty target, and X scores nothing with any letter.
    database = pyopal.Database([spelled(target) or "X" for target in targets], LETTERS)
    matches: list[Match | None] = []
    for target, end in zip(database, aligner.align(query, database, mode="end"), strict=True):
        if end.score <= 0:
            matches.append(None)
            continue
        backwards = pyopal.Database([target[end.target_end :: -1]], LETTERS)
        [start] = aligner.align(query[end.query_end :: -1], backwards, mode="end")
        in_query = range(end.query_end - start.query_end, end.query_end + 1)
        matches.append(Match(in_query, range(end.target_end - start.target_end, end.target_end + 1)))
    return matches


def coverage(query: str, rows: Rows, targets: Sequence[str], scoring: Scoring) -> Coverage:
    def align(start: int, stop: int) -> list[Match | None]:
        return best_matches(query, targets[start:stop], scoring)

    block = max(1, min(64, 100_000 // max(len(query), 1)))
    matches = (match for found in in_blocks("Aligning the hits", len(rows), block, align) for match in found)
    spans = as_rows([(match.query.start, match.query.stop) if match else (0, 0) for match in matches])
    starts, stops = spans.reshape(-1, 2).T
    return Coverage(len(query), rows[stops > 0], starts[stops > 0], stops[stops > 0])


def aligned(query: str, target: str, match: Match, scoring: Scoring) -> tuple[str, str]:
    """The two matching stretches with their gaps."""
    query, target = (
        query[match.query.start : match.query.stop],
        target[match.target.start : match.target.stop],
    )
    database = pyopal.Database([spelled(target)], LETTERS)
    [result] = _aligner(scoring).align(spelled(query), database, mode="full", algorithm="nw")
    in_query, in_target = iter(query), iter(target)
    upper = "".join("-" if step == "I" else next(in_query) for step in result.alignment)
    return upper, "".join("-" if step == "D" else next(in_target) for step in result.alignment)
