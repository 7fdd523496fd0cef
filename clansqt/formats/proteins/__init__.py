"""FASTA, search hits and other files of protein scientists."""

from clansqt.formats.proteins.fasta import is_fasta, read_fasta
from clansqt.formats.proteins.hits import find_hits, read_hits
from clansqt.formats.reader import Reader, together

READERS = (
    Reader("hits", "Search hits (BLAST, DIAMOND, MMseqs2, Foldseek)", find_hits, read_hits),
    Reader("fasta", "FASTA sequences", together(is_fasta), read_fasta),
)
