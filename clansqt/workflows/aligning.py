"""The word links of two texts, from files to a file."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile, gather
from clansqt.formats.parallel.corpus import read_pair
from clansqt.formats.parallel.pharaoh import write_bitext, write_pharaoh
from clansqt.formats.parallel.recognising import format_of
from clansqt.measures.alignment.pair import Alignment, alignment_of, nothing_shared
from clansqt.measures.alignment.settings import AlignerSettings
from clansqt.model.parallel import translations_of
from clansqt.model.tokens import bitext_of

Place = str | PathLike[str]


def align(first: Place, second: Place, links: Sequence[Place] = (), **options: Any) -> Alignment:
    """Link the words of two verse files or line-parallel texts.

    `links` are one or two GIZA++ or Pharaoh files, to be used in place of the built-in aligner.
    `options` are fields of `AlignerSettings`.
    """
    settings = AlignerSettings(**options)
    return alignment_of(read_pair(_file(first), _file(second), list(map(_file, links))), 0, 1, settings)


def save_links(alignment: Alignment, path: Place) -> None:
    ids = alignment.bitext.ids
    write_pharaoh(zip(ids, map(alignment.links_of, range(len(ids))), strict=True), Path(path))


def save_words(first: Place, second: Place, path: Place) -> None:
    """Write the verses that two verse files share, for another aligner to read."""
    files = _file(first), _file(second)
    texts = read_pair(*files)
    if not format_of(files[0]):
        raise UserError("These texts have no verse ids, so another aligner can read them as they are.")
    bitext = bitext_of(*translations_of(texts, (0, 1)))
    if not bitext.ids:
        raise nothing_shared("The texts", False, AlignerSettings())
    write_bitext(bitext, Path(path))


def _file(path: Place) -> InputFile:
    file, *others = gather([path])
    if others:
        raise UserError("This holds several files. Name one of them.", path)
    return file
