"""NCBI's taxonomy, from the folder or archive that it is published as."""

import io
import tarfile
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.formats.files import InputFile, gather
from clansqt.formats.named_pairs import CellBlock, cell_blocks
from clansqt.formats.numbers.named_cells import caseless_digests
from clansqt.formats.numbers.parsing import parse_spans
from clansqt.model.arrays import Floats

_PARTS = ("names.dmp", "nodes.dmp", "merged.dmp")
_MAX_ID = 100_000_000
_MAX_DEPTH = 200


class Taxon(NamedTuple):
    rank: str
    name: str


Lineage = tuple[Taxon, ...]
"""From below the root down to the taxon itself."""


def read_lineages(path: Path, names: Collection[str], ids: Collection[int]) -> dict[str | int, list[Lineage]]:
    """The lineages of the names and ids that the dump knows. A homonym has several."""
    parts = _parts(path)
    parents, ranks = _read_nodes(parts["nodes.dmp"])
    scientific, found = _read_names(parts["names.dmp"], names)
    merged = _read_merged(parts.get("merged.dmp"), ids)
    taxa: dict[int, Taxon] = {}

    def lineage(taxon: int) -> Lineage:
        steps: list[Taxon] = []
        while 0 < taxon < len(parents) and parents[taxon] not in (0, taxon):
            if len(steps) == _MAX_DEPTH:
                raise UserError(f"Taxon {taxon} is its own ancestor.", parts["nodes.dmp"].path)
            if taxon not in taxa:
                taxa[taxon] = Taxon(ranks[taxon], scientific[taxon])
            steps.append(taxa[taxon])
            taxon = int(parents[taxon])
        return tuple(reversed(steps))

    wanted: dict[str | int, list[int]] = {taxon: [merged.get(taxon, taxon)] for taxon in ids}
    wanted.update(found.items())
    lineages = {}
    for index, (key, candidates) in enumerate(wanted.items()):
        report("Tracing lineages", index, len(wanted))
        if known := list(filter(None, map(lineage, candidates))):
            lineages[key] = known
    return lineages


def _parts(path: Path) -> dict[str, InputFile]:
    files = gather([path.parent if path.suffix == ".dmp" else path])
    parts = {file.name: file for file in files if file.name in _PARTS}
    archives = [file for file in files if (len(files) == 1 or "taxd" in file.name) and _is_tar(file)]
    if not parts and archives:
        parts = dict(_unpacked(archives[0]))
    if missing := [name for name in _PARTS[:2] if name not in parts]:
        advice = "Choose NCBI's taxdump.tar.gz or taxdmp.zip, or the folder that it unpacks to."
        raise UserError(f"There is no {' or '.join(missing)} here. {advice}", path)
    return parts


def _is_tar(file: InputFile) -> bool:
    return file.start[257:262] == b"ustar"


def _unpacked(archive: InputFile) -> Iterator[tuple[str, InputFile]]:
    """Into memory, since a compressed archive can only be read in its own order."""
    waiting = set(_PARTS)
    try:
        with archive.open() as stream, tarfile.open(fileobj=stream, mode="r|", bufsize=1 << 16) as members:
            for member in members:
                name, content = member.name.rpartition("/")[2], io.BytesIO()
                source = members.extractfile(member) if member.isfile() else None
                while source and (chunk := source.read(1 << 20)):
                    report(f"Unpacking {name}", source.tell(), member.size)
                    if name in waiting:
                        content.write(chunk)
                if name in waiting:
                    waiting.remove(name)
                    yield (
                        name,
                        InputFile(archive.path / name, partial(io.BytesIO, content.getvalue()), member.size),
                    )
                if not waiting:
                    return
    except tarfile.TarError as error:
        raise UserError(f"The archive is damaged: {error}.", archive.path) from error


def _blocks(file: InputFile, columns: tuple[int, int, int]) -> Iterator[CellBlock]:
    """Fields end in tab, bar, tab, so field k is tab-separated column 2k."""
    return cell_blocks(file, separator="\t", columns=columns, comments=())


def _numbers(data: NDArray[np.uint8], starts: NDArray, stops: NDArray) -> Floats:
    return parse_spans(np.frombuffer(data.data.toreadonly(), np.uint8), starts, stops)


def _as_ids(numbers: Floats, file: InputFile) -> NDArray[np.intp]:
    if not ((numbers > 0) & (numbers < _MAX_ID)).all():
        raise UserError(f"Taxon ids must be numbers from 1 to {_MAX_ID:,}.", file.path)
    return numbers.astype(np.intp)


class _Texts:
    """One cell for each taxon, left where it lies in the file until it is asked for."""

    def __init__(self) -> None:
        self._blocks: list[NDArray[np.uint8]] = []
        self._places = np.zeros((0, 3), np.int32)

    def add(self, ids: NDArray[np.intp], data: NDArray[np.uint8], starts: NDArray, stops: NDArray) -> None:
        if (needed := ids.max(initial=0) + 1) > len(self._places):
            self._places = np.pad(self._places, ((0, needed), (0, 0)))
        self._places[ids] = np.column_stack([np.full(len(ids), len(self._blocks)), starts, stops])
        self._blocks.append(data)

    def __getitem__(self, taxon: int) -> str:
        block, start, stop = self._places[taxon] if taxon < len(self._places) else (0, 0, 0)
        return self._blocks[block][start:stop].tobytes().decode(errors="replace")


def _read_nodes(file: InputFile) -> tuple[NDArray[np.int32], _Texts]:
    ranks, children, parents = _Texts(), [], []
    for data, starts, stops, values in _blocks(file, (0, 4, 2)):
        children.append(_as_ids(_numbers(data, starts[0], stops[0]), file))
        parents.append(_as_ids(values, file))
        ranks.add(children[-1], data, starts[1], stops[1])
    ids = np.concatenate(children)
    parent_of = np.zeros(ids.max(initial=0) + 1, np.int32)
    parent_of[ids] = np.concatenate(parents)
    return parent_of, ranks


def _digests(texts: Collection[str]) -> NDArray[np.uint64]:
    encoded = [text.encode() for text in texts]
    bounds = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    return caseless_digests(np.frombuffer(bytearray().join(encoded), np.uint8), bounds[:-1], bounds[1:])


def _read_names(file: InputFile, names: Collection[str]) -> tuple[_Texts, dict[str, list[int]]]:
    """The taxa's scientific names, and the ids of `names`. A scientific name beats synonyms."""
    scientific, wanted, [is_official] = _Texts(), np.sort(_digests(names)), _digests(["scientific name"])
    found: dict[tuple[str, bool], list[int]] = {}
    for data, starts, stops, values in _blocks(file, (2, 6, 0)):
        ids = _as_ids(values, file)
        official = caseless_digests(data, starts[1], stops[1]) == is_official
        scientific.add(ids[official], data, starts[0][official], stops[0][official])
        if names:
            digests = caseless_digests(data, starts[0], stops[0])
            for row in np.flatnonzero(wanted.take(wanted.searchsorted(digests), mode="clip") == digests):
                name = data[starts[0, row] : stops[0, row]].tobytes().decode(errors="replace")
                found.setdefault((name.lower(), bool(official[row])), []).append(int(ids[row]))
    best = {name: found.get((name.lower(), True)) or found.get((name.lower(), False), []) for name in names}
    return scientific, best


def _read_merged(file: InputFile | None, ids: Collection[int]) -> dict[int, int]:
    """The present ids of retired ones."""
    merged: dict[int, int] = {}
    if file is None or not ids:
        return merged
    for data, starts, stops, values in _blocks(file, (0, 1, 2)):
        old = _numbers(data, starts[0], stops[0])
        wanted = np.isin(old, list(ids))
        merged.update(zip(map(int, old[wanted]), _as_ids(values[wanted], file).tolist(), strict=True))
    return merged
