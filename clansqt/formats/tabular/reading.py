"""From a CSV file, TSV file or workbook to pair values or a data set, with a preview of the decisions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.formats.questions import Obstacle, Preview, Question, TableReading
from clansqt.formats.reader import Reading
from clansqt.formats.tabular.arrangements import (
    ARRANGEMENTS,
    EDGE_ROLES,
    GRIDS,
    LONG_ROLES,
    SHARED_ROLES,
    grid_roles,
)
from clansqt.formats.tabular.attribute_tables import sheet_attributes
from clansqt.formats.tabular.cells import folded
from clansqt.formats.tabular.edges.reading import EdgeSample, read_edge_list
from clansqt.formats.tabular.headings import role_of
from clansqt.formats.tabular.languages import grid_guesses, grids, long_tables
from clansqt.formats.tabular.languages.single_lists import is_one_list, stacked
from clansqt.formats.tabular.matrices.delimited import read_matrix
from clansqt.formats.tabular.recognising import GRID, arrangement_of
from clansqt.formats.tabular.tables import Sheet, Table
from clansqt.model.attributes import with_attributes
from clansqt.model.names import distinct_names
from clansqt.model.recipe import Note, ReadOptions

_DESCRIPTIVE_NAME = re.compile(r"(?i)meta|attribut|annotat|groups|about|info|samples")
_UNUSED = "Columns that were not used"
_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 12


def holds_data(file: InputFile) -> bool:
    """Descriptions can look like a grid of features, so there the file's name decides."""
    not_data = (None, GRID) if _DESCRIPTIVE_NAME.search(file.name) else (None,)
    try:
        return any(arrangement_of(sheet) not in not_data for sheet in _sheets(file))
    except UserError:
        return False


def read_data(file: InputFile, options: ReadOptions) -> TableReading:
    sheets = _sheets(file)
    lists = {} if options.sheet else {each.name or "": each for each in sheets if is_one_list(each)}
    if len(lists) >= max(2, sum(bool(each.sample) for each in sheets) / 2):
        sheets = [stacked(lists.items(), file.path), *(each for each in sheets if each.name not in lists)]
    arrangements = {sheet: arrangement_of(sheet) for sheet in sheets}
    wanted = Sheet(file, options.sheet).name if options.sheet else None
    candidates = [sheet for sheet in sheets if (sheet.name == wanted if wanted else arrangements[sheet])]
    sheet = (candidates or [each for each in sheets if each.sample] or sheets)[0]
    reader = _SheetReader(sheet, options)
    try:
        reading = reader.read(options.arrangement or arrangements[sheet])
    except Question as question:
        question.preview = reader.preview
        raise
    except UserError as error:
        obstacle = Obstacle(error.message, error.path, error.line)
        obstacle.preview = reader.preview
        raise obstacle from error
    content, notes = reading.content, list(reading.notes)
    if others := tuple(each.name or "" for each in candidates[1:]):
        notes.append(Note(f"The sheet “{sheet.name}” was read. Other sheets with data", others))
    for other in sheets:
        if other is not sheet and not arrangements[other] and (found := sheet_attributes(other, content.names)):
            content = replace(content, attributes=with_attributes(content.attributes, found[0]))
            notes += found[1]
    return TableReading(content, tuple(notes), preview=reader.preview)


def holds_one_list(file: InputFile) -> bool:
    try:
        return len(sheets := [each for each in _sheets(file) if each.sample]) == 1 and is_one_list(sheets[0])
    except UserError:
        return False


def read_lists(files: Sequence[InputFile], options: ReadOptions) -> TableReading:
    """Each file is one language's."""
    lists = ((PurePath(file.name).stem, next(each for each in _sheets(file) if each.sample)) for file in files)
    return read_data(stacked(lists, files[0].path.parent).file, options)


def _sheets(file: InputFile) -> list[Sheet]:
    first = Sheet(file)
    return [first, *(Sheet(file, name) for name in first.names[1:])]


class _SheetReader:
    """Keeps the preview up with each decision, so that a question can show how far it came."""

    def __init__(self, sheet: Sheet, options: ReadOptions):
        self._sheet, self._options = sheet, options
        self.preview = Preview(ReadOptions(sheet=sheet.name), sheet.names)
        corner = [cells[sheet.margin :][:_PREVIEW_COLUMNS] for _, cells in sheet.sample[: _PREVIEW_ROWS + 1]]
        width = max(map(len, corner), default=0)
        top, *rows = [(*cells, *[""] * (width - len(cells))) for cells in corner] or [()]
        self.preview = replace(self.preview, header=top, rows=tuple(rows))

    def read(self, arrangement: str | None) -> Reading:
        sheet, chosen = self._sheet, self._options.values
        if not sheet.sample:
            raise UserError("There are no cells to read.", sheet.path)
        if not self._options.arrangement and arrangement != "matrix" and is_one_list(sheet):
            advice = "Open several such files at once, or add a column Language."
            raise UserError(f"This is one language's list, and a map compares several. {advice}", sheet.path)
        if arrangement is None:
            question = (
                "This table seems to describe items, without values, words or features to compare them by. "
                "If it holds data, how is that arranged?"
            )
            advice = f"Use --attributes to attach it to a map, or --arrangement {'|'.join(ARRANGEMENTS)}."
            raise Question(question, sheet.path, "arrangement", dict(ARRANGEMENTS.items()), advice)
        self._decide(arrangement=arrangement if arrangement in ARRANGEMENTS else None)
        if arrangement == "matrix":
            return read_matrix(sheet, chosen)
        if arrangement == "edges":
            sample = EdgeSample(sheet)
            roles = self._roles(sample.header, sample.rows, sample.guessed_roles(), EDGE_ROLES)
            return read_edge_list(sample, roles, chosen)
        if chosen:
            advice = "Leave out --values, or add --arrangement matrix if it is one."
            raise UserError(f"This table was read as raw data, not as pair values. {advice}", sheet.path)
        table = sheet.table()
        if not table.lines:
            raise UserError("The table has a header but no rows.", sheet.path, sheet.sample[0][0])
        corner = [table.row(place) for place in range(min(len(table.lines), _PREVIEW_ROWS))]
        if arrangement != "long":
            return self._read_grid(table, corner, arrangement)
        roles = self._roles(table.header, corner, long_tables.guessed_roles(table), LONG_ROLES)
        dataset, notes = long_tables.long_dataset(table, roles)
        return Reading(dataset, (*notes, *self._columns_in("ignore", _UNUSED)))

    def _read_grid(self, table: Table, corner: Sequence[Sequence[str]], arrangement: str) -> Reading:
        transposed = grid_guesses.runs_across(table) if self._options.transposed is None else self._options.transposed
        if transposed is None:
            answers: dict[object, str] = {
                False: "A row for each language",
                True: "A column for each language",
            }
            advice = "Add --languages-in rows or --languages-in columns."
            raise Question("Which way does the table run?", table.path, "transposed", answers, advice)
        self._decide(transposed=transposed)
        guessed = grid_guesses.guessed_roles(table, transposed)
        roles = self._roles(table.header, corner, guessed, grid_roles(arrangement, transposed))
        table, notes = grids.with_synonyms_joined(table, roles) if transposed else (table, [])
        content = arrangement if arrangement in GRIDS else grid_guesses.guessed_content(table, roles, transposed)
        if content is None:
            answers = {each: ARRANGEMENTS[each] for each in GRIDS}
            advice = "Add --measure words, --measure cognates or --measure features."
            raise Question("What do the table's cells hold?", table.path, "arrangement", answers, advice)
        self._decide(arrangement=content)
        self.preview = replace(self.preview, roles=grid_roles(content, transposed))
        dataset = grids.grid_dataset(table, roles, transposed, content)
        lines = "columns" if transposed else "rows"
        labels = table.header[roles.index("labels")]
        labelled = f" The column “{labels}” only names the rows." if labels and not role_of(labels) else ""
        how = Note(f"Read as a grid of {content} with the languages in {lines}.{labelled}")
        described = self._columns_in("attribute", "Columns that describe the languages and are not compared")
        return Reading(dataset, (how, *described, *self._columns_in("ignore", _UNUSED), *notes))

    def _columns_in(self, role: str, text: str) -> list[Note]:
        headings = tuple(heading for heading, own in self.preview.decided.roles.items() if own == role)
        return [Note(text, headings)] if headings else []

    def _decide(self, **answers: object) -> None:
        self.preview = replace(self.preview, decided=replace(self.preview.decided, **answers))  # type: ignore[arg-type]

    def _roles(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[str]],
        guessed: list[str],
        allowed: Mapping[str, str],
    ) -> list[str]:
        """The guesses, overruled by the user. A role that only one column can have moves to the user's."""
        headings = distinct_names([each or f"Column {at + 1}" for at, each in enumerate(header)])
        places = {folded(each): at for at, each in enumerate(headings)} | {each: at for at, each in enumerate(headings)}
        chosen = {}
        for heading, role in self._options.roles.items():
            if (place := places.get(heading, places.get(folded(heading)))) is None:
                known = Note("The columns are", tuple(headings)).brief(20)
                raise UserError(f"There is no column “{heading}”. {known}.", self._sheet.path)
            if role not in allowed:
                problem = f"“{role}” is no role in this table. The roles are: {', '.join(allowed)}."
                raise UserError(problem, self._sheet.path)
            chosen[place] = role
        moved = set(chosen.values()) - SHARED_ROLES
        roles = [chosen.get(at, "ignore" if role in moved else role) for at, role in enumerate(guessed)]
        shown = tuple(tuple(cells) for cells in rows[:_PREVIEW_ROWS])
        self.preview = replace(self.preview, header=tuple(headings), rows=shown, roles=allowed)
        self._decide(roles=dict(zip(headings, roles, strict=True)))
        return roles
