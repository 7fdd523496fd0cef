"""The tables of a CLDF data set, with their columns found by meaning (https://cldf.clld.org).

Only files in the metadata file's folder are ever read, whatever it names.
"""

import io
import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile, gather
from clansqt.formats.tabular.cells import folded
from clansqt.formats.tabular.tables import Table, read_table

USUAL_FILES = {
    "FormTable": "forms.csv",
    "ValueTable": "values.csv",
    "LanguageTable": "languages.csv",
    "ParameterTable": "parameters.csv",
    "CognateTable": "cognates.csv",
    "CodeTable": "codes.csv",
}
_USUAL_HEADINGS = {"targetFormReference": "Target_Form_ID"}


@dataclass(frozen=True)
class Component:
    """One table. A term is a CLDF property such as "languageReference"."""

    table: Table
    schema: Sequence[Mapping[str, Any]]

    def described(self, heading: str) -> Mapping[str, Any]:
        return next((each for each in self.schema if folded(heading) in map(folded, _headings(each))), {})

    def place(self, term: str) -> int | None:
        """By the column's declared property, or else by its usual heading."""
        declared = [name for each in self.schema if _term(each.get("propertyUrl")) == term for name in _headings(each)]
        return next(
            (place for place in map(self.table.place, [*declared, _usual_heading(term)]) if place is not None), None
        )

    def optional(self, term: str) -> list[str] | None:
        """The cells, with those that the metadata calls null made empty."""
        if (place := self.place(term)) is None:
            return None
        cells = self.table.column(place)
        nulls = set(_texts(self.described(self.table.header[place]).get("null"))) - {""}
        return ["" if cell in nulls else cell for cell in cells] if nulls else cells

    def column(self, term: str) -> list[str]:
        if (cells := self.optional(term)) is None:
            raise UserError(
                f"There is no column {_usual_heading(term)}, nor one with the CLDF property {term}.", self.table.path
            )
        return cells

    def separator(self, term: str) -> str | None:
        if (place := self.place(term)) is None:
            return None
        return next(iter(_texts(self.described(self.table.header[place]).get("separator"))), None)

    def error(self, message: str, row: int) -> UserError:
        return UserError(message, self.table.path, self.table.lines[row])

    def rows_by_id(self) -> dict[str, int]:
        ids = self.column("id")
        rows = {each: row for row, each in enumerate(ids)}
        if len(rows) < len(ids):
            repeated = next(each for row, each in enumerate(ids) if rows[each] != row)
            raise self.error(f"The ID “{repeated}” is used twice.", rows[repeated])
        return rows


class DataSet:
    """From a metadata file or, without one, from the forms.csv or values.csv among the files."""

    def __init__(self, files: Sequence[InputFile]):
        self.path = files[0].path
        self._given = {file.path.with_name(file.name): file for file in files}
        self.metadata: Mapping[str, Any] = {}
        self._tables: dict[str, Mapping[str, Any]] = {}
        if not files[0].name.lower().endswith(".json"):
            present = {kind: name for kind, name in USUAL_FILES.items() if self._file(name)}
            self._tables = {kind: {"url": name} for kind, name in present.items()}
            return
        self.metadata = _description_in(files[0])
        self._tables = {_term(each.get("dc:conformsTo")): each for each in _objects(self.metadata.get("tables"))}

    def component(self, kind: str) -> Component | None:
        if (description := self._tables.get(kind)) is None:
            return None
        file = self._required(str(description.get("url", "")))
        columns = _objects(self._part(description, "tableSchema").get("columns"))
        dialect = self._part(description, "dialect")
        if dialect.get("header") is False or dialect.get("headerRowCount") == 0:
            return Component(_below_header(file, columns, str(dialect.get("delimiter", ","))), columns)
        return Component(read_table(file), columns)

    def _part(self, table: Mapping[str, Any], key: str) -> Mapping[str, Any]:
        """A table's schema or dialect, which may be given once for all tables, or in a file of its own."""
        part = table.get(key, self.metadata.get(key))
        if isinstance(part, str):
            return _description_in(self._required(part))
        return part if isinstance(part, dict) else {}

    def _required(self, url: str) -> InputFile:
        if (file := self._file(url)) is None:
            raise UserError(f"The table “{url}” is missing from this folder.", self.path)
        return file

    def _file(self, url: str) -> InputFile | None:
        folder = self.path.parent
        relative = PurePosixPath(unquote(url).replace("\\", "/"))
        outside = UserError(f"The table “{url}” lies outside this folder, so it is not read.", self.path)
        if relative.is_absolute() or ".." in relative.parts or re.search("[:\0]", str(relative)):
            raise outside
        path = folder.joinpath(*relative.parts)
        for candidate in (path, *(Path(f"{path}{suffix}") for suffix in (".zip", ".gz", ".xz"))):
            if self.path.is_file() and os.path.isfile(candidate):  # noqa: PTH113 (an overlong name is no error)
                if not candidate.resolve().is_relative_to(folder.resolve()):
                    raise outside
                return gather([candidate])[0]
        return self._given.get(path)


def _description_in(file: InputFile) -> Mapping[str, Any]:
    try:
        description = json.loads(file.text)
    except (ValueError, RecursionError) as error:
        reason, line = getattr(error, "msg", error), getattr(error, "lineno", None)
        raise UserError(f"The metadata is not valid JSON: {reason}.", file.path, line) from error
    return description if isinstance(description, dict) else {}


def _below_header(file: InputFile, columns: Sequence[Mapping[str, Any]], delimiter: str) -> Table:
    header = delimiter.join(str(each.get("name", "")) for each in columns if not each.get("virtual"))
    table = read_table(InputFile(file.path, lambda: io.BytesIO(f"{header}\n".encode() + file.utf8)))
    return replace(table, lines=[line - 1 for line in table.lines])


def _usual_heading(term: str) -> str:
    return _USUAL_HEADINGS.get(term, term.capitalize().replace("reference", "_ID"))


def _term(url: Any) -> str:
    return str(url).partition("cldf.clld.org")[2].rpartition("#")[2]


def _objects(value: Any) -> list[Mapping[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _texts(value: Any) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def _headings(column: Mapping[str, Any]) -> list[str]:
    return [*_texts(column.get("name")), *_texts(column.get("titles"))]
