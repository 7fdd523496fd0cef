"""Parallel texts and their word alignments."""

from clansqt.formats.parallel.recognising import find_parallel
from clansqt.formats.reader import Files, Reader, Reading
from clansqt.model.recipe import ReadOptions


def _read(files: Files, options: ReadOptions) -> Reading:
    from clansqt.formats.parallel.corpus import read_corpus

    return read_corpus(files)


READERS = (Reader("parallel", "Parallel texts", find_parallel, _read),)
