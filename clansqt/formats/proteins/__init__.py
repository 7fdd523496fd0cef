"""FASTA, search hits and other files of protein scientists."""

from collections.abc import Sequence

from clansqt.formats.files import InputFile
from clansqt.formats.proteins.fasta import is_fasta, read_fasta
from clansqt.formats.proteins.hits import hit_layout, read_hits
from clansqt.formats.reader import Files, Reader, together


def _find_hits(files: Sequence[InputFile]) -> list[Files]:
    """Searches are often run in parts, so all tables of hits go together, and with the FASTA beside them."""
    tables = tuple(filter(hit_layout, files))
    return [(*tables, *filter(is_fasta, files))] if tables else []


READERS = (
    Reader("hits", "Search hits (BLAST, DIAMOND, MMseqs2, Foldseek)", _find_hits, read_hits),
    Reader("fasta", "FASTA sequences", together(is_fasta), lambda files, _: read_fasta(files)),
)
