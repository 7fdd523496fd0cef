"""Saves a document as a session that Java CLANS and CLANS 2 open too."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.formats.atomic import replacing
from clansqt.formats.clans.edge_lines import edge_lines
from clansqt.formats.clans.grids import position_lines
from clansqt.formats.clans.groups import group_lines
from clansqt.formats.clans.items import item_lines, listed_name, listed_sequence
from clansqt.formats.clans.listing import listing_of
from clansqt.formats.clans.parameters import RECORD_LIST, parameters_of
from clansqt.formats.clans.plain_values import to_plain
from clansqt.formats.clans.records import Digest, Record, record_lines
from clansqt.formats.clans.session import SUBJECTS, contents_of
from clansqt.model.arrays import Floats
from clansqt.model.document import Document

Chunks = Iterable[bytes | memoryview]


def write_clans(document: Document, path: str | os.PathLike[str]) -> None:
    """Atomically: after an error or Cancel, the old file is whole."""
    path = Path(path)
    if not document.size:
        raise UserError("There are no items to save.", path)
    limits.check_items(document.size, path)
    with replacing(path) as stream:
        stream.writelines(_session(document, path))


def _session(document: Document, path: Path) -> Iterator[bytes | memoryview]:
    names = [listed_name(row, name) for row, name in enumerate(document.names)]
    sequences = [listed_sequence(sequence) for sequence in document.sequences or ()] or [""] * document.size
    listing = listing_of(document)
    parameters = parameters_of(document)
    contents = contents_of(document, names, sequences, listing, parameters, path.resolve().parent)
    parameters[RECORD_LIST] = ";".join(contents)

    blocks: dict[str, Chunks] = {
        "param": [f"{key}={text}\n".encode() for key, text in parameters.items() if key[0] != "<"],
        **{key[1:-1]: [f"{text}\n".encode()] for key, text in parameters.items() if key[0] == "<"},
        "seq": item_lines(names, sequences),
        "seqgroups": group_lines(document.groups),
        "pos": position_lines(_positions(document, path)),
        listing.block: edge_lines(listing.block, listing.first, listing.second, listing.values),
    }
    if not any(len(group.rows) for group in document.groups.groups):
        del blocks["seqgroups"]

    yield b"sequences=%d\n" % document.size
    digests = {block: Digest() for block in blocks}
    for block, chunks in blocks.items():
        yield f"<{block}>\n".encode()
        for chunk in chunks:
            digests[block].add(chunk)
            yield chunk
        yield f"</{block}>\n".encode()
    for name, content in contents.items():
        needs = {block: str(digests[block]) for block in SUBJECTS[name].needs if block in digests}
        yield from record_lines(Record(name, *to_plain(content), needs))


def _positions(document: Document, path: Path) -> Floats:
    if document.positions is None:
        # CLANS 2 needs some, and both programs start from them.
        return np.random.default_rng(0).uniform(-1, 1, (document.size, 3)).round(4)
    if not np.isfinite(document.positions).all():
        raise UserError("Some positions are not finite numbers. Restart the layout, then save.", path)
    return document.positions
