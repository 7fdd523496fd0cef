"""Which meaning each cognate set of a binary NEXUS matrix belongs to, by character sets or labels."""

import re
from collections.abc import Sequence

import numpy as np

from clansqt.formats.nexus import Block, Command
from clansqt.model.arrays import Rows, as_rows
from clansqt.model.cells import coded
from clansqt.model.features import FeatureTable
from clansqt.model.recipe import Note
from clansqt.model.wordlists import UNIQUE, Entries, WordLists

_LABEL = re.compile(
    r"(.+?)[\s_:.#-]+(?:(?i:cog(?:nate|id|set)?|lexeme)[\s_:.-]*)?(?:\d+|[A-Z]{1,2}|(?i:group|ascertainment))"
)
_RANGE = re.compile(r"(\d{1,9})(?:\s*-\s*(\d{1,9}|\.)(?:\s*\\\s*([1-9]\d{0,8}))?)?")
_MOST_SYNONYMS = 2
"""A language's sets in a meaning, on average. With more, the parts are something else, like rate classes."""

Parts = list[tuple[str, Rows]]


def character_labels(block: Block, size: int) -> tuple[str, ...]:
    labels = [f"Character {number}" for number in range(1, size + 1)]
    if plain := block.command("CHARLABELS"):
        words = plain.words()[:size]
        labels[: len(words)] = words
    if with_states := block.command("CHARSTATELABELS"):
        words = [",", *with_states.words()]
        for comma, number, label in zip(words, words[1:], words[2:], strict=False):
            is_known = number.isdecimal() and len(number) < 10 and 0 < int(number) <= size
            if comma == "," and is_known and (name := label.partition("/")[0].strip("',")):
                labels[int(number) - 1] = name
    return tuple(labels)


def as_cognates(table: FeatureTable, blocks: Sequence[Block]) -> tuple[WordLists | None, list[Note]]:
    """None if the matrix is not binary or names no meanings."""
    if table.states[0] != ("0", "1"):
        return None, []
    commands = [command for block in blocks for command in block.commands if command.name == "CHARSET"]
    sets = [_character_set(command, len(table.features)) for command in commands]
    present = table.values == 1
    in_use = present.any(axis=0)
    for source, parts in (("character sets", sets), ("labels", _labelled(table.features))):
        # Columns of zeros only serve to correct for ascertainment; a set of all characters is no meaning.
        parts = [(name, each[in_use[each]]) for name, each in parts]
        parts = [(name, columns) for name, columns in parts if 0 < len(columns) < in_use.sum()]
        if len(parts) < 2:
            continue
        times = np.bincount(np.concatenate([columns for _, columns in parts]), minlength=len(in_use))
        synonyms = np.column_stack([present[:, columns].sum(axis=1) for _, columns in parts])
        outside = np.flatnonzero(in_use & (times == 0))
        if times.max() > 1 or len(outside) > times.sum() or synonyms[synonyms > 0].mean() > _MOST_SYNONYMS:
            continue
        notes = [Note(f"The {source} were taken to name {len(parts):,} meanings.")]
        if len(outside):
            labels = tuple(table.features[column] for column in outside)
            notes.append(Note(f"Left out {len(outside):,} characters that belong to no meaning.", labels))
        return _judgements(table, parts), notes
    return None, []


def _character_set(command: Command, size: int) -> tuple[str, Rows]:
    name = next((word for word in command.words() if word != "*"), "")
    chosen = np.zeros(size + 1, dtype=bool)
    for first, last, step in _RANGE.findall(command.text.rpartition("=")[2]):
        end = size if last == "." else int(last or first)
        if not 0 < int(first) <= end <= size:
            raise command.error(f"The set “{name}” is not within the characters 1 to {size:,}.")
        chosen[int(first) : end + 1 : int(step or 1)] = True
    return name, as_rows(np.flatnonzero(chosen[1:]))


def _labelled(labels: Sequence[str]) -> Parts:
    meanings, codes = coded([found[1] if (found := _LABEL.fullmatch(label)) else "" for label in labels])
    columns = np.split(as_rows(np.argsort(codes, kind="stable")), np.cumsum(np.bincount(codes))[:-1])
    # Labels such as P1_2 that hardly ever share their first part name no meanings.
    return [part for part in zip(meanings, columns, strict=True) if part[0] and len(meanings) < 0.9 * len(labels)]


def _judgements(table: FeatureTable, parts: Parts) -> WordLists:
    """A meaning with only zeros has a word that is cognate with nothing."""
    labels = np.array(table.features, dtype=object)
    languages, meanings, texts = [], [], []
    for meaning, (_, columns) in enumerate(parts):
        cells = table.values[:, columns]
        having, column = np.nonzero(cells == 1)
        alone = np.flatnonzero((cells == 0).all(axis=1))
        distinct = len(set(labels[columns])) == len(columns)
        sets = labels[columns] if distinct else (columns + 1).astype(str)
        languages += [having, alone]
        meanings.append(np.full(len(having) + len(alone), meaning))
        texts += [*sets[column].tolist(), *[UNIQUE] * len(alone)]
    judgements = Entries.of(np.concatenate(languages), np.concatenate(meanings), texts)
    return WordLists(names=table.names, meanings=tuple(name for name, _ in parts), judgements=judgements)
