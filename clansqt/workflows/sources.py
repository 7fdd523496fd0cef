"""From paths to the one data set among them, read."""

import glob
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from clansqt.core.errors import UserError
from clansqt.core.wording import and_more
from clansqt.formats.files import InputFile, gather
from clansqt.formats.questions import Preview, Question, TableReading
from clansqt.formats.reader import Reading
from clansqt.formats.registry import Found, find_data, reader_named
from clansqt.model.dataset import Dataset
from clansqt.model.recipe import Note, ReadOptions, Recipe


@dataclass(frozen=True, eq=False)
class Source:
    """What the files hold, with the attributes of the tables that go with it."""

    found: Found
    reading: Reading
    data_sets: tuple[Found, ...]
    """All that the paths offer."""

    @property
    def preview(self) -> Preview | None:
        return self.reading.preview if isinstance(self.reading, TableReading) else None


def read_source(recipe: Recipe) -> Source:
    files = gather([_data_folder(Path(each)) for each in recipe.sources])
    place = Path(os.path.commonpath(recipe.sources)) if len(recipe.sources) > 1 else Path(recipe.sources[0])
    lists: list[InputFile] = []
    if len(files) > 1:
        from clansqt.formats.tabular.attribute_tables import file_lists

        lists = file_lists(files)
    data_sets, unclaimed = _data_sets([file for file in files if file not in lists], recipe.reading)
    if not data_sets:
        raise _nothing_found(files, place)
    found = _chosen(data_sets, recipe.reading, place)
    reading = found.reader.read(found.files, recipe.reading)
    if recipe.reading.values and isinstance(reading.content, Dataset):
        raise UserError("This is raw data, whose measure says what the values are. Leave out --values.", place)
    if not reading.content.names:
        raise UserError("There are no items in this file.", found.files[0].path)

    # Beside a table or a map, one that only describes items is a companion, not a mistake.
    companions = [*lists, *(unclaimed if len(data_sets) == 1 or not reading.is_session else ())]
    if companions or recipe.attribute_tables:
        reading = _described(reading, companions, gather([Path(each) for each in recipe.attribute_tables]))
    if not reading.is_session:
        reading = replace(reading, notes=(*reading.notes, *repeated_names(reading.content.names)))
    return Source(found, reading, tuple(data_sets))


def _data_folder(path: Path) -> Path:
    """A CLDF repository keeps its data in cldf/, and around that only code and prose."""
    return path / "cldf" if glob.glob("cldf/*metadata.json", root_dir=path) else path  # noqa: PTH207 (never raises)


def _data_sets(files: Sequence[InputFile], options: ReadOptions) -> tuple[list[Found], list[InputFile]]:
    if options.reader:
        reader = reader_named(options.reader)
        recognised = reader.find(files) or ([tuple(files)] if len(files) == 1 and files[0].start else [])
        return [Found(reader, members) for members in recognised], []
    data_sets, unclaimed = find_data(files)
    if not data_sets and len(files) == 1:
        from clansqt.formats.tabular import TABLE, may_be_table

        if may_be_table(files[0]):
            # Its reader shows what it made of the table, and the user can correct it.
            return [Found(TABLE, (files[0],))], []
    return data_sets, unclaimed


def _chosen(data_sets: Sequence[Found], options: ReadOptions, place: Path) -> Found:
    if len(data_sets) == 1:
        return data_sets[0]
    labels: dict[object, str] = {}
    for found in sorted(data_sets, key=lambda found: found.name.casefold()):
        if found.name == options.data_set:
            return found
        labels[found.name] = f"{found.name}{and_more(len(found.files) - 1)} ({found.reader.label})"
    listed = "".join(f"\n  {label}" for label in labels.values())
    advice = f"Name its files, or its first file with --data-set:{listed}"
    raise Question(f"There are {len(data_sets)} data sets here. Which one?", place, "data_set", labels, advice)


def _nothing_found(files: Sequence[InputFile], place: Path) -> UserError:
    kinds = (
        "clansqt opens .clans maps, matrices, edge lists, search hits, protein FASTA, "
        "word lists, cognates, features and texts."
    )
    if len(files) != 1:
        return UserError(f"No data was recognised here; folders inside a folder are not searched. {kinds}", place)
    file = files[0]
    if not file.start.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"):
        return UserError("The file is empty.", file.path)
    from clansqt.formats.tabular import is_text

    problem = "The format of this file was not recognised." if is_text(file) else "This is a binary file."
    return UserError(f"{problem} {kinds}", file.path)


def _described(reading: Reading, companions: Sequence[InputFile], tables: Sequence[InputFile]) -> Reading:
    from clansqt.formats.tabular.attribute_tables import read_attributes
    from clansqt.model.attributes import with_attributes

    content, notes, skipped = reading.content, list(reading.notes), []
    for file in (*companions, *tables):
        try:
            attributes, remarks = read_attributes(file, content.names, by_index=file in tables)
        except UserError as error:
            if file in tables:
                raise
            if error.line:
                notes.append(Note(f"The table was not used. {file.name}, line {error.line}: {error.message}"))
            else:
                skipped.append(file.path.name)
            continue
        content = replace(content, attributes=with_attributes(content.attributes, attributes))
        notes += remarks
    if skipped:
        notes.append(Note("Files that were skipped, since they hold no data on these items", tuple(skipped)))
    return replace(reading, content=content, notes=tuple(notes))


def repeated_names(names: Sequence[str]) -> list[Note]:
    repeated = tuple(name for name, count in Counter(names).items() if count > 1)
    return [Note("Names that several items share. The items were kept apart", repeated)] if repeated else []
