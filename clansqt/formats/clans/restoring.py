"""Lays a session's records over what its standard blocks hold. Where they disagree, the blocks win."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.clans.checking import check, check_content, check_rows
from clansqt.formats.clans.listing import own_cutoff
from clansqt.formats.clans.parameters import RECORD_LIST, Parameters, with_parameters
from clansqt.formats.clans.plain_values import from_plain, has_unknown_fields
from clansqt.formats.clans.records import Record, RecordReader
from clansqt.formats.clans.session import SUBJECTS, Items, Sets, Start, Values
from clansqt.formats.clans.sources import with_absolute_paths
from clansqt.formats.clans.values import Remarks, number
from clansqt.model.attributes import with_attributes
from clansqt.model.document import Document
from clansqt.model.groups import GroupSet
from clansqt.model.pairs import PairList, PairMatrix, Pairs

_DAMAGED = "their #clansqt lines are damaged or missing"
_MISFIT = "their #clansqt lines do not fit this map or this version of clansqt"
_TOO_NEW = "a later version of clansqt wrote them"
_UNFIT = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError, UserError)


def restored(
    document: Document,
    reader: RecordReader,
    digests: Mapping[str, str],
    parameters: Parameters,
    folder: Path,
    remarks: Remarks,
) -> tuple[Document, list[str]]:
    """The document with all that the records add, and what had to be set aside."""
    promised = parameters[RECORD_LIST].text.split(";") if RECORD_LIST in parameters else []
    reasons = dict.fromkeys(sorted(reader.too_new), _TOO_NEW)
    for name in (*promised, *sorted(reader.damaged)):
        if name not in reader.records and (name in SUBJECTS or not promised):
            reasons.setdefault(name, _DAMAGED)
    listed = document.pairs
    as_written: Mapping[str, str] = {}
    for name, subject in SUBJECTS.items():
        if name not in reader.records:
            continue
        record = reader.records[name]
        if edited := _edited_block(record, digests):
            if name != "start":
                reasons[name] = f"{edited} was changed outside clansqt"
            continue
        try:
            content = from_plain(record.value, record.data[0], subject.hint)
            check_content(content, document.size)
            if name == "parameters":
                as_written = content
            else:
                document = _with_content(document, name, content, folder)
            if has_unknown_fields(record.value, content):
                reasons[f"part of {subject.words}"] = _TOO_NEW
        except _UNFIT:
            reasons[name] = _MISFIT
    document = _with_edits(document, parameters, as_written, document.pairs is not listed, remarks)
    return document, _messages(reasons)


def _edited_block(record: Record, digests: Mapping[str, str]) -> str:
    blocks = SUBJECTS[record.name].needs
    return next((f"<{block}>" for block in blocks if record.needs.get(block) != digests.get(block)), "")


def _messages(reasons: Mapping[str, str]) -> list[str]:
    subjects: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        words = SUBJECTS[name].words if name in SUBJECTS else name if " " in name else "other data"
        subjects.setdefault(reason, []).append(words)
    return [f"Set aside, because {why}: {'; '.join(dict.fromkeys(what))}." for why, what in subjects.items()]


def _with_edits(
    document: Document,
    parameters: Parameters,
    as_written: Mapping[str, str],
    in_own_units: bool,
    remarks: Remarks,
) -> Document:
    """Parameters are compared one by one, so that editing one costs nothing else."""
    edits = {key: line for key, line in parameters.items() if line.text != as_written.get(key)}
    if in_own_units and (pval := edits.get("pval")) and pval.text:
        edits["pval"] = pval.part(repr(own_cutoff(document.pairs, number(pval))))
    removed = as_written.keys() - parameters.keys()
    document = document.changed(
        foreign={key: text for key, text in document.foreign.items() if key not in removed},
        rule=replace(document.rule, cutoff=None) if "pval" in removed else document.rule,
    )
    return with_parameters(document, edits, remarks)


def _with_content(document: Document, name: str, content: Any, folder: Path) -> Document:
    size, sets = document.size, document.group_sets
    match content:
        case Items():
            sequences = _patched(document.sequences or ("",) * size, content.sequences)
            names = _patched(document.names, content.names)
            return document.changed(names=names, sequences=sequences if content.has_sequences else None)
        case Start():
            positions = document.positions if content.has_positions else None
            return document.changed(positions=positions, laid_out=content.laid_out)
        case GroupSet():
            return document.changed(group_sets=(content, *sets[1:]))
        case Sets():
            active = replace(sets[0], name=content.active_name) if sets[0].name == GroupSet().name else sets[0]
            sets = (*content.before, active, *sets[1:], *content.after)
            return document.changed(group_sets=sets, active_set=len(content.before))
        case Values():
            return document.changed(pairs=_pairs(content, document.pairs), rule=content.rule)
    if name == "attributes" and document.attributes:
        content = with_attributes(content, document.attributes)
    if name == "recipe" and content:
        content = with_absolute_paths(content, folder)
    return document.changed(**{name: content})


def _patched(texts: tuple[str, ...], changes: Iterable[tuple[int, str]]) -> tuple[str, ...]:
    patched = list(texts)
    for row, text in changes:
        patched[row] = text
    return tuple(patched)


def _pairs(stored: Values, listed: Any) -> Pairs:
    size = stored.size
    values = listed.values if stored.values is None else stored.values
    check(values.ndim == 1 and values.dtype == np.float64 and 0 <= size <= listed.size)
    if stored.is_matrix:
        check(size == listed.size and len(values) == size * (size - 1) // 2)
        return PairMatrix(size, stored.kind, values)
    first = listed.first if stored.first is None else stored.first
    second = listed.second if stored.second is None else stored.second
    for rows in (first, second):
        check_rows(rows, size)
        check(rows.dtype == np.int32 and len(rows) == len(values))
    return PairList(listed.size, stored.kind, first, second, values, stored.best_only)
