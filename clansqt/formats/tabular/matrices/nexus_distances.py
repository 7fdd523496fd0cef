"""The DISTANCES block of a NEXUS file."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.formats.nexus import Command, blocks_of, find_block, taxon_labels, unquoted
from clansqt.formats.reader import Reading
from clansqt.formats.tabular.cells import folded, is_word
from clansqt.formats.tabular.delimiters import BLANKS
from clansqt.formats.tabular.kinds import Clues
from clansqt.formats.tabular.matrices.number_rows import number_rows
from clansqt.formats.tabular.matrices.squares import Shape, filled_square, fitting_shape, matrix_reading
from clansqt.model.pairs import Kind
from clansqt.model.recipe import ReadOptions

_LABEL = re.compile(r"\s*('(?:[^']|'')*'|\S+)")

_Row = tuple[int, str, str]
"""Line, label, and the text of the values."""


def read_nexus_distances(file: InputFile, options: ReadOptions) -> Reading:
    blocks = blocks_of(file)
    block = find_block(blocks, "DISTANCES")
    if block is None:
        raise UserError("There is no DISTANCES block.", file.path)
    matrix, form, taxa = block.required("MATRIX"), block.settings("FORMAT"), taxon_labels(blocks, block)
    triangle = form.get("TRIANGLE", "lower").lower()
    if triangle not in ("lower", "upper", "both"):
        raise block.required("FORMAT").error(f"TRIANGLE must be LOWER, UPPER or BOTH, not “{triangle}”.")
    shape = Shape(triangle, _is_on(form, "DIAGONAL", True))
    labelled = _is_on(form, "LABELS", True)
    size = block.dimension("NTAX") or len(taxa)
    if not labelled and len(taxa) != size:
        raise matrix.error("The matrix has no labels, so TAXLABELS must name each of its rows.")

    rows = [_labelled(*row) if labelled else (row[0], "", row[1]) for row in _lines(matrix)]
    if _is_on(form, "INTERLEAVE", False):
        rows = _interleaved(rows, size, labelled)
    elif size and len(rows) != size and not _is_cut_short(rows, size, labelled):
        rows = _free_form(matrix, shape, size, labelled)
    if size and len(rows) != size:
        raise matrix.error(f"The matrix has {len(rows):,} rows, but {size:,} taxa are declared.")
    names = _names(rows, taxa, matrix) if labelled else taxa

    texts = [text for _, _, text in rows]
    if (missing := form.get("MISSING", "?")) != "?":
        texts = [re.sub(rf"(?<!\S){re.escape(missing)}(?!\S)", "?", text) for text in texts]
    numbers = number_rows([line for line, _, _ in rows], [text.encode() for text in texts], BLANKS, ".")
    fitting, fits = fitting_shape([len(row.values) for row in numbers], len(names))
    if fits == len(names) and "TRIANGLE" not in form:
        shape = fitting
    for place, row in enumerate(numbers):
        row.refuse_words(file.path)
        if len(row.values) != (expected := len(shape.columns(place, len(names)))):
            raise shape.ragged(names[place], len(row.values), expected, file.path, row.line)
    square = filled_square(shape, [row.values for row in numbers], len(names), file.path)
    return matrix_reading(names, square, file.path, Clues(options.values, Kind.DISTANCE))


def _is_on(form: dict[str, str], key: str, default: bool) -> bool:
    if key in form:
        return form[key].lower() not in ("no", "false")
    return default and f"NO{key}" not in form and "NO" not in form


def _lines(matrix: Command) -> list[tuple[int, str]]:
    numbered = enumerate(matrix.text.split("\n"), matrix.line)
    return [(line, text) for line, text in numbered if text and not text.isspace()]


def _labelled(line: int, text: str) -> _Row:
    label = _LABEL.match(text)
    assert label
    return line, unquoted(label[1]), text[label.end() :]


def _is_cut_short(rows: Sequence[_Row], size: int, labelled: bool) -> bool:
    """Whether each line is a row after all, and only their number is wrong."""
    starts_named = all(is_word(label) for _, label, _ in rows)
    return labelled and starts_named and (len(rows) > size or len(rows) > 1)


def _interleaved(pieces: Sequence[_Row], size: int, labelled: bool) -> list[_Row]:
    """Each section goes on with the rows that are not yet complete."""
    rows: dict[object, _Row] = {}
    for place, (line, label, text) in enumerate(pieces):
        key = label if labelled else place % size
        first_line, _, before = rows.get(key, (line, label, ""))
        rows[key] = first_line, label, f"{before} {text}"
    return list(rows.values())


def _free_form(matrix: Command, shape: Shape, size: int, labelled: bool) -> list[_Row]:
    """Line breaks mean nothing here, so the shape says where a row ends. The last takes what is left."""
    words = ((line, word) for line, each in matrix.lines() for word in each)
    rows: list[_Row] = []
    while len(rows) < size:
        count = len(shape.columns(len(rows), size)) + labelled
        taken = list(islice(words, count if len(rows) < size - 1 else None))
        if count and not taken:
            break
        line, label = taken[0] if taken else (matrix.line, "")
        rows.append((line, label, " ".join(word for _, word in taken[labelled:])))
    return rows


def _names(rows: Sequence[_Row], taxa: Sequence[str], matrix: Command) -> list[str]:
    """A row may also be labelled with its taxon's number."""
    known = {str(number): name for number, name in enumerate(taxa, 1)}
    known |= {folded(name): name for name in taxa} | {name: name for name in taxa}
    names, left = [], Counter(taxa)
    for line, label, _ in rows:
        name = known.get(label) or known.get(folded(label)) if taxa else label
        if name is None:
            raise UserError(f"The row “{label}” is not among the TAXLABELS.", matrix.path, line)
        if taxa and not left[name]:
            raise UserError(f"This is a second row for “{name}”.", matrix.path, line)
        left[name] -= 1
        names.append(name)
    return names
