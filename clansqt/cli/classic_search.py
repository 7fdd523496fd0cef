"""The search of `-infile`, with the values that each CLANS program would store."""

import io
import re
import shutil
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from clansqt.cli.classic_flags import Call, say
from clansqt.cli.inputs import print_notes
from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile, gather
from clansqt.formats.proteins.fasta import read_sequences
from clansqt.measures.search.pairs import pairs_among_all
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
    least_score = call.take("scval", -1)
    settings = SearchSettings(
        program=_program(call),
        max_evalue=call.take("eval", 1.0 if call.is_clans2 else 10.0),
        matrix=call.take("matrix", "BLOSUM62").upper(),
        bits_per_residue=least_score > 0,
    )
    pairs, remarks = pairs_among_all(records.names, records.sequences, settings)
    print_notes((*notes, *remarks))
    document = Document(records.names, pairs, records.sequences, records.attributes, rule=EdgeRule(1e-4))
    if least_score > 0:
        cutoff = least_score
    elif call.is_clans2:
        return document
    else:
        lengths = [len(sequence) for sequence in records.sequences if sequence] or [1]
        space = settings.scoring.search_space(median(lengths), len(lengths), sum(lengths))
        pairs = replace(pairs, values=pairs.values / space)
        cutoff = call.take("pval", -1)
        cutoff = cutoff if cutoff >= 0 else min(0.1, settings.max_evalue)
    kept = pairs.values >= cutoff if least_score > 0 else pairs.values <= cutoff
    pairs = PairList(pairs.size, pairs.kind, pairs.first[kept], pairs.second[kept], pairs.values[kept])
    forces = Forces() if call.is_clans2 else Forces(repulsion=0.5)
    return document.changed(pairs=pairs, rule=EdgeRule(cutoff), forces=forces)


def _program(call: Call) -> str:
    """Only a known program on the PATH is run, since a clans.conf in the folder can set the flag."""
    command = call.take("blastpath", "").strip()
    if not command:
        return "built-in"
    names = (re.split(r"[/\\]", word)[-1].removesuffix(".exe") for word in command.split())
    program = next((name for name in names if name in PROGRAMS and shutil.which(name)), "built-in")
    if command != program:
        instead = "the built-in search" if program == "built-in" else f"{program} from the PATH, with its defaults,"
        say(f"-blastpath “{command}” is not run as it stands; {instead} takes its place.")
    return program
