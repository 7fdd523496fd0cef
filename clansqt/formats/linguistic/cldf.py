"""CLDF word lists and structure data sets."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.limits import check_cells
from clansqt.formats.files import InputFile
from clansqt.formats.linguistic import asjp
from clansqt.formats.linguistic.cldf_tables import Component, DataSet
from clansqt.formats.linguistic.columns import filled, level_attributes
from clansqt.formats.reader import Files, Reading
from clansqt.formats.tabular.cells import typed_attribute
from clansqt.model.arrays import Rows, as_rows, mask_of
from clansqt.model.attributes import Attribute
from clansqt.model.cells import coded
from clansqt.model.features import FeatureTable
from clansqt.model.recipe import Note, ReadOptions
from clansqt.model.wordlists import (
    NO_ENTRIES,
    UNIQUE,
    Entries,
    WordLists,
    from_segments,
    marks_loan,
    ranges,
    typed_forms,
)

_COMPANIONS = re.compile(r"\.(?:csv|tsv|bib|json|md|zip)$|^requirements\.txt$", re.IGNORECASE)
_CLASSIFICATION = re.compile("clade|classification|lineage", re.IGNORECASE)


def find(files: Sequence[InputFile]) -> list[Files]:
    mains = [file for file in files if file.name.lower().endswith(".json") and "cldf.clld.org" in file.head]
    mains = [file for file in mains if re.search('"tables"|rdf#(?:Wordlist|StructureDataset)', file.head)]
    mains = mains or [file for file in files if _needs_no_metadata(file)][:1]
    return [(main, *(file for file in files if file not in mains and _belongs(file, main))) for main in mains]


def _needs_no_metadata(file: InputFile) -> bool:
    return file.name in ("forms.csv", "values.csv") and all(
        heading in file.head[:300] for heading in ("Language_ID", "Parameter_ID")
    )


def _belongs(file: InputFile, main: InputFile) -> bool:
    """A zipped repository has its data in cldf/, and around that the raw files that it was made from."""
    folder = main.path.parent
    if folder.name == "cldf" and not main.path.is_file():
        return file.path.is_relative_to(folder.parent)
    return file.path.is_relative_to(folder) and bool(_COMPANIONS.search(file.name))


def read(files: Files, options: ReadOptions) -> Reading:
    data = DataSet(files)
    is_structure = "StructureDataset" in str(data.metadata.get("dc:conformsTo")) or files[0].name == "values.csv"
    if not is_structure and (forms := data.component("FormTable")):
        return _word_lists(data, forms)
    if values := data.component("ValueTable"):
        return _features(data, values)
    raise UserError("This CLDF data set has neither a FormTable nor a ValueTable.", data.path)


def _references(source: Component, term: str, target: Component) -> Rows:
    rows, cells = target.rows_by_id(), source.column(term)
    try:
        return np.fromiter(map(rows.__getitem__, cells), np.int32, len(cells))
    except KeyError as error:
        unknown = error.args[0]
        raise source.error(f"“{unknown}” is no ID in {target.table.path.name}.", cells.index(unknown)) from None


def _names_by_id(component: Component | None) -> dict[str, str]:
    names = component.optional("name") if component else None
    return dict(zip(component.column("id"), names, strict=True)) if component and names else {}


def _languages(data: DataSet, source: Component) -> tuple[tuple[str, ...], tuple[Attribute, ...], Rows]:
    """Their names and attributes, and the language of each of the source's rows."""
    languages = data.component("LanguageTable")
    if languages is None:
        ids, language = coded(source.column("languageReference"))
        return ids, (), language
    names = _names_by_id(languages)
    headings = dict(enumerate(languages.table.header))
    renamed = {languages.place(term): term.capitalize() for term in ("latitude", "longitude")}
    attributes = []
    for place in sorted(headings.keys() - {languages.place("name")}):
        heading, cells = renamed.get(place, headings[place]), languages.table.column(place)
        separator = languages.described(heading).get("separator")
        if separator and isinstance(separator, str) and _CLASSIFICATION.search(heading):
            attributes += level_attributes(heading, cells, separator)
        else:
            attributes.append(typed_attribute(heading, cells))
    shown = tuple(names.get(each) or each for each in languages.column("id"))
    return shown, filled(attributes), _references(source, "languageReference", languages)


def _word_lists(data: DataSet, table: Component) -> Reading:
    names, attributes, language = _languages(data, table)
    is_asjp = data.metadata.get("rdf:ID") == "asjp"
    written = table.column("form")
    notes = []
    if not is_asjp and any(segments := table.optional("segments") or []):
        written = [sounds or form for sounds, form in zip(from_segments(segments), written, strict=True)]
        if without := segments.count(""):
            notes.append(Note(f"Words are taken as their Segments, or the {without:,} without any as their Form."))
    loan = marks_loan(table.optional("Loan") or [""] * len(written))
    if borrowings := data.component("BorrowingTable"):
        loan[_references(borrowings, "targetFormReference", table)] = True

    # One entry for each form and meaning, since a form may have several.
    form, parameters = _split(table.column("parameterReference"), table.separator("parameterReference"))
    ids, meaning = coded(parameters)
    entries = Entries(language[form], meaning, np.array(written, dtype=object)[form], loan[form])
    glosses = _names_by_id(data.component("ParameterTable"))
    lists = WordLists(
        names=names,
        attributes=attributes,
        meanings=tuple(glosses.get(each) or each for each in ids),
        forms=entries.take(entries.texts != "") if is_asjp else typed_forms(entries),
        judgements=_judgements(data, table, entries, form),
    )
    return Reading(asjp.from_cldf(lists, ids) if is_asjp and names else lists, tuple(notes))


def _split(cells: list[str], separator: str | None) -> tuple[Rows, list[str]]:
    """The non-empty parts of the cells, and the row of each."""
    parts = [cell.split(separator) for cell in cells] if separator else None
    rows = np.repeat(np.arange(len(cells)), [len(each) for each in parts] if parts else 1)
    texts = np.array([part.strip() for each in parts for part in each] if parts else cells, dtype=object)
    return as_rows(rows[texts != ""]), texts[texts != ""].tolist()


def _judgements(data: DataSet, forms: Component, entries: Entries, form_of_entry: Rows) -> Entries:
    cognates = data.component("CognateTable")
    source = cognates or forms
    if source.place("cognatesetReference") is None:
        return NO_ENTRIES
    judged, labels = _split(source.column("cognatesetReference"), source.separator("cognatesetReference"))
    if cognates:
        judged = _references(cognates, "formReference", forms)[judged]
    starts, ends = np.searchsorted(form_of_entry, judged), np.searchsorted(form_of_entry, judged, "right")
    with_set = as_rows(ranges(starts, ends))
    in_judged_meaning = np.isin(entries.meaning, entries.meaning[with_set])
    alone = np.flatnonzero(in_judged_meaning & (entries.texts != "") & ~mask_of(with_set, len(entries)))
    texts = np.append(np.repeat(np.array(labels, dtype=object), ends - starts), np.full(len(alone), UNIQUE, object))
    return replace(entries.take(np.append(with_set, alone)), texts=texts)


def _features(data: DataSet, table: Component) -> Reading:
    names, attributes, language = _languages(data, table)
    parameters = data.component("ParameterTable")
    if parameters:
        ids, feature = parameters.column("id"), _references(table, "parameterReference", parameters)
    else:
        distinct, feature = coded(table.column("parameterReference"))
        ids = list(distinct)
    check_cells(len(names), len(ids), "features")
    codes = table.optional("codeReference")
    cells = table.column("value") if codes is None else table.optional("value") or codes
    labels, label = coded([code or cell for code, cell in zip(codes or cells, cells, strict=True)])
    known = ~np.array([each in ("", "?") for each in labels], dtype=bool)[label] & (np.array(cells, object) != "?")

    meanings = _names_by_id(data.component("CodeTable"))
    keys, state = np.unique((feature * np.int64(len(labels)) + label)[known], return_inverse=True)
    states: list[list[str]] = [[] for _ in ids]
    for owner, code in zip(*np.divmod(keys, max(len(labels), 1)), strict=True):
        states[owner].append(meanings.get(labels[code]) or labels[code])
    language, feature = language[known], feature[known]
    state = state - np.cumsum([0, *map(len, states)])[feature]
    values = np.full((len(names), len(ids)), -1, dtype=np.int32)
    values[language, feature] = state
    notes = _combine_repeats(values, states, language, feature, state)

    titles = _names_by_id(parameters)
    features = tuple(f"{each}: {titles[each]}" if titles.get(each, each) not in ("", each) else each for each in ids)
    content = FeatureTable(
        names=names, attributes=attributes, features=features, states=tuple(map(tuple, states)), values=values
    )
    return Reading(content.with_features_as_attributes(), notes)


def _combine_repeats(
    values: Rows, states: list[list[str]], language: Rows, feature: Rows, state: Rows
) -> tuple[Note, ...]:
    """Where a language has several values of a feature, their combination becomes a value of its own."""
    several: dict[tuple[int, int], set[int]] = {}
    for row in np.flatnonzero(values[language, feature] != state):
        cell = language[row], feature[row]
        several.setdefault(cell, {values[cell]}).add(state[row])
    for cell, members in several.items():
        names = states[cell[1]]
        if (combined := " + ".join(names[member] for member in sorted(members))) not in names:
            names.append(combined)
        values[cell] = names.index(combined)
    text = f"{len(several):,} times a language has several values of a feature. The combination is one value."
    return (Note(text),) if several else ()
