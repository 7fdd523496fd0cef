"""The tab-delimited network that CLANS 2 writes with `-output_format delimited`."""

from pathlib import Path

import numpy as np

from clansqt.formats.atomic import replacing
from clansqt.formats.pair_lines import pair_lines
from clansqt.model.document import Document
from clansqt.model.edges import attractions
from clansqt.model.identifiers import first_word
from clansqt.model.pairs import Kind


def write_clans2_network(document: Document, path: Path) -> None:
    """Every stored pair. Values other than E-values become attractions, the only other kind it knows."""
    pairs = document.pairs
    places = np.flatnonzero(~np.isnan(pairs.merged))
    is_evalue = pairs.kind is Kind.EVALUE
    values = pairs.merged[places] if is_evalue else attractions(pairs, places)
    ids = np.array([f"{first_word(name)[:15]}_{row}".encode() for row, name in enumerate(document.names)], object)
    template = b"%b\t%b\t%b\thsp\n" if is_evalue else b"%b\t%b\t%b\tatt\n"
    with replacing(path) as stream:
        stream.write(b"ID_1\tID_2\tSimilarity_score\tType_of_score\n")
        stream.writelines(pair_lines(template, ids, *pairs.ends(places), values))
