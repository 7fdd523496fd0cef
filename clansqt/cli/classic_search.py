"""The search of `-infile`, with the values that each CLANS program would store."""

import io
import re
import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray

from clansqt.cli.classic_flags import Call, say
from clansqt.cli.inputs import print_notes
from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile, gather
from clansqt.formats.proteins.fasta import read_sequences
from clansqt.measures.search.pairs import pairs_among_all
from clansqt.measures.search.scoring import SCORINGS
from clansqt.measures.search.settings import PROGRAMS, SearchSettings
from clansqt.model.document import Document
from clansqt.model.edges import EdgeRule
from clansqt.model.forces import Forces
from clansqt.model.pairs import PairList


def searched(call: Call) -> Document:
    """Every record keeps its place, since scripts count on the numbering."""
    path = call.take("infile")
    if path.lower() == "stdin":
        files = [InputFile(Path(path), partial(io.BytesIO, sys.stdin.buffer.read()))]
    else:
        files = gather([path])
    records, notes = read_sequences(files)
    if len(records.names) < 2:
        raise UserError("A search needs at least two sequences.", path)
    settings = _settings(call)
    pairs, remarks = pairs_among_all(records.names, records.sequences, settings)
    print_notes((*notes, *remarks))
    if settings.bits_per_residue:
        cutoff = call.take("scval")
        pairs = _only(pairs, pairs.values >= cutoff)
    elif call.is_clans2:
        cutoff = 1e-4
    else:
        cutoff = given if (given := call.take("pval", -1)) >= 0 else min(0.1, settings.max_evalue)
        pairs = _as_p_values(pairs, records.sequences, settings)
        pairs = _only(pairs, pairs.values <= cutoff)
    forces = Forces() if call.is_clans2 else Forces(repulsion=0.5)
    return Document(records.names, pairs, records.sequences, records.attributes, rule=EdgeRule(cutoff), forces=forces)


def _as_p_values(pairs: PairList, sequences: Sequence[str], settings: SearchSettings) -> PairList:
    lengths = [len(sequence) for sequence in sequences if sequence] or [1]
    space = settings.scoring.search_space(median(lengths), len(lengths), sum(lengths))
    return replace(pairs, values=pairs.values / space)


def _only(pairs: PairList, kept: NDArray[np.bool_]) -> PairList:
    return replace(pairs, first=pairs.first[kept], second=pairs.second[kept], values=pairs.values[kept])


def _settings(call: Call) -> SearchSettings:
    """Only a known program on the PATH is run, since a clans.conf in the folder can set -blastpath."""
    command = call.take("blastpath", "").strip()
    names = (re.split(r"[/\\]", word)[-1].removesuffix(".exe") for word in command.split())
    program = next((name for name in names if name in PROGRAMS and shutil.which(name)), "built-in")
    commands_matrix = next((word for word in command.upper().split() if word in SCORINGS), "BLOSUM62")
    matrix = call.take("matrix", commands_matrix).upper()
    if command not in ("", program):
        instead = "the built-in search" if program == "built-in" else f"{program} from the PATH"
        say(f"-blastpath “{command}” is not run; {instead} takes its place. Of the options, only a matrix counts.")
    return SearchSettings(
        program=program,
        max_evalue=call.take("eval", 1.0 if call.is_clans2 else 10.0),
        matrix=matrix,
        bits_per_residue=call.take("scval", -1) >= 0,
    )
