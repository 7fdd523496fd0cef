"""Proteins compared by local alignment, all against all."""

from collections.abc import Iterator

from clansqt.core.errors import UserError
from clansqt.measures.measure import Comparison, Evidence, Measure
from clansqt.measures.search.screening import bare, screened
from clansqt.measures.search.settings import SearchSettings
from clansqt.model.arrays import Rows
from clansqt.model.sequences import Sequences

_LINE = 20


def compare(data: Sequences, rows: Rows, settings: SearchSettings) -> Comparison:
    from clansqt.measures.search.pairs import searched_pairs

    names, sequences = [data.names[row] for row in rows], [bare(data.sequences[row]) for row in rows]
    usable, notes = screened(names, sequences, proteins=settings.program != "blastn")
    if len(usable) < 2:
        raise UserError(f"A search needs at least two sequences with residues, and there are {len(usable)}.")
    return Comparison(rows[usable], searched_pairs([sequences[place] for place in usable], settings), notes)


def evidence(data: Sequences, rows: Rows, settings: SearchSettings, first: int, second: int) -> Evidence:
    from clansqt.measures.search.builtin import pair_significance
    from clansqt.measures.search.matches import MAX_TRACED_CELLS, aligned, best_matches
    from clansqt.measures.search.scoring import encode

    query, target, scoring = bare(data.sequences[first]), bare(data.sequences[second]), settings.scoring
    if settings.program == "blastn":
        return Evidence("Alignments are shown for proteins only.", (), ())
    [match] = best_matches(query, [target], scoring) if query and target else [None]
    if match is None:
        return Evidence("The two sequences have nothing in common.", (), ())
    evalue, bits = pair_significance(query, target, settings, sum(len(data.sequences[row]) for row in rows))
    summary = (
        f"In the built-in search, residues {match.query.start + 1}–{match.query.stop} of {len(query)} align with "
        f"{match.target.start + 1}–{match.target.stop} of {len(target)}: {bits:.0f} bits, E = {evalue:.2g}"
    )
    if len(match.query) * len(match.target) > MAX_TRACED_CELLS:
        return Evidence(f"{summary}. The alignment is too long to show.", (), ())
    upper, lower = aligned(query, target, match, scoring)
    gains = scoring.matrix[encode([upper]).codes, encode([lower]).codes]
    middle = "".join(
        above if above == below else "+" if gain > 0 and "-" not in (above, below) else "·"
        for above, below, gain in zip(upper, lower, gains, strict=True)
    )
    identical = sum(mark not in "+·" for mark in middle) / len(middle)
    lines = _stacked(upper, middle, lower, match.query.start, match.target.start)
    return Evidence(f"{summary}, {identical:.0%} identical.", ("Alignment",), tuple((line,) for line in lines))


def _stacked(upper: str, middle: str, lower: str, upper_done: int, lower_done: int) -> Iterator[str]:
    for start in range(0, len(upper), _LINE):
        above, shared, below = (text[start : start + _LINE] for text in (upper, middle, lower))
        yield from (f"{upper_done + 1:>5} {above}", f"      {shared}", f"{lower_done + 1:>5} {below}")
        upper_done += len(above.replace("-", ""))
        lower_done += len(below.replace("-", ""))


MEASURES = (
    Measure(
        "sequences",
        "Sequence similarity",
        "E-values from the local alignment of every pair of proteins.",
        SearchSettings,
        compare,
        evidence,
    ),
)
