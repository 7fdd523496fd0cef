"""NEXUS character matrices. A binary one that names its meanings is a list of cognate judgements."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from clansqt.core.errors import UserError
from clansqt.formats import nexus
from clansqt.formats.files import InputFile
from clansqt.formats.linguistic.character_meanings import as_cognates, character_labels
from clansqt.formats.reader import Files, Reading
from clansqt.model.arrays import as_rows
from clansqt.model.features import FeatureTable
from clansqt.model.recipe import Note, ReadOptions

_BLOCKS = ("DATA", "CHARACTERS")
_SEVERAL_STATES = re.compile(r"\([^()]*\)|\{[^{}]*\}")
_SEVERAL = "\ue000"
_UNKNOWN_IN = {"DNA": "NX", "RNA": "NX", "NUCLEOTIDE": "NX", "PROTEIN": "X"}


def recognises(file: InputFile) -> bool:
    """Distances that come with their characters are what the author meant to show."""
    return nexus.has_block(file, *_BLOCKS) and not nexus.has_block(file, "DISTANCES")


def read(files: Files, options: ReadOptions) -> Reading:
    blocks = nexus.blocks_of(files[0])
    block = nexus.find_block(blocks, *_BLOCKS)
    if block is None:
        raise UserError("There is no DATA or CHARACTERS block.", files[0].path)
    names, symbols = _matrix(blocks, block)
    notes = []
    if several := np.count_nonzero(symbols == _SEVERAL):
        notes.append(Note(f"{several:,} cells with several states count as unknown."))
    if later := [f"line {each.line}" for each in blocks if each.name in _BLOCKS and each is not block]:
        notes.append(Note("Only the first block of characters was read, not those at", tuple(later)))

    form = block.settings("FORMAT")
    if "RESPECTCASE" not in form:
        symbols = np.where(
            (symbols >= "a") & (symbols <= "z"), symbols.view(np.uint32) - 32, symbols.view(np.uint32)
        ).view("U1")
    symbols = np.where(symbols == form.get("MATCHCHAR", "."), symbols[0], symbols)
    unknown = "?" + form.get("MISSING", "") + form.get("GAP", "" if "-" in form.get("SYMBOLS", "") else "-")
    unknown += unknown.upper() + _SEVERAL + _UNKNOWN_IN.get(form.get("DATATYPE", "").upper(), "")
    points = symbols.view(np.uint32)
    is_state = np.bincount(points.ravel(), minlength=ord(_SEVERAL) + 1) > 0
    is_state[[ord(sign) for sign in unknown if ord(sign) < len(is_state)]] = False
    states = tuple(map(chr, np.flatnonzero(is_state)))
    if (declared := form.get("SYMBOLS")) and "~" not in declared and "EQUATE" not in form:
        is_molecular = form.get("DATATYPE", "").upper() in _UNKNOWN_IN
        if not is_molecular and (strays := [each for each in states if each.upper() not in declared.upper()]):
            name = names[np.nonzero(symbols == strays[0])[0][0]]
            raise block.required("MATRIX").error(f"“{name}” has the state {strays[0]}, which SYMBOLS does not list.")
    table = FeatureTable(
        names=names,
        features=character_labels(block, symbols.shape[1]),
        states=(states,) * symbols.shape[1],
        values=as_rows(np.where(is_state, np.cumsum(is_state) - 1, -1))[points],
        of_characters=True,
    )
    lists, remarks = as_cognates(table, blocks)
    return Reading(lists or table, (*notes, *remarks))


def _matrix(blocks: Sequence[nexus.Block], block: nexus.Block) -> tuple[tuple[str, ...], NDArray[np.str_]]:
    """The taxa, and their symbols as (taxa, characters)."""
    form, matrix = block.settings("FORMAT"), block.required("MATRIX")

    def is_set(key: str) -> bool:
        return form.get(key, "no").lower() not in ("no", "false")

    if is_set("TOKENS") or form.get("DATATYPE", "").upper() == "CONTINUOUS":
        raise block.required("FORMAT").error("Only characters with one symbol a state can be compared.")
    taxa = nexus.taxon_labels(blocks, block)
    size = block.dimension("NTAX") or len(taxa) or None
    characters = block.dimension("NCHAR")
    height, width = (characters, size) if is_set("TRANSPOSE") else (size, characters)
    labelled = "NOLABELS" not in form and form.get("LABELS", "").lower() != "no"
    labels, rows = _rows(matrix, height, width, labelled, is_set("INTERLEAVE"))
    symbols = np.array(rows).view("U1").reshape(len(rows), -1)
    if is_set("TRANSPOSE"):
        symbols = np.ascontiguousarray(symbols.T)
    if is_set("TRANSPOSE") or not labelled:
        labels = taxa
    if len(labels) != len(symbols):
        raise matrix.error(f"The matrix has {len(symbols):,} taxa, but TAXLABELS names {len(labels):,}.")
    return tuple(labels), symbols


def _rows(
    matrix: nexus.Command, height: int | None, width: int | None, labelled: bool, interleaved: bool
) -> tuple[list[str], list[str]]:
    labels: list[str] = []
    rows: list[str] = []
    lines: list[int] = []
    for count, (line, words) in enumerate(matrix.lines()):
        label = words[0] if labelled else ""
        states = _states(words[labelled:])
        if interleaved and not height and labelled and labels[:1] == [label]:
            height = count
        if interleaved and height and count >= height:
            if label != labels[count % height]:
                raise UserError(f"Expected “{labels[count % height]}” here, not “{label}”.", matrix.path, line)
            rows[count % height] += states
        elif not interleaved and width and rows and len(rows[-1]) + len(_states(words)) <= width:
            rows[-1] += _states(words)
        else:
            labels.append(label)
            rows.append(states)
            lines.append(line)
    if not any(rows):
        raise matrix.error("The matrix is empty.")
    for label, states, line in zip(labels, rows, lines, strict=True):
        if len(states) != (expected := width or len(rows[0])):
            advice = "A name with spaces needs 'quotes'."
            problem = f"The row “{label}” has {len(states):,} states instead of {expected:,}. {advice}"
            raise UserError(problem, matrix.path, line)
    if height and len(rows) != height:
        raise matrix.error(f"The matrix has {len(rows):,} rows, but DIMENSIONS says {height:,}.")
    return labels, rows


def _states(words: Sequence[str]) -> str:
    return _SEVERAL_STATES.sub(_SEVERAL, "".join(words))
