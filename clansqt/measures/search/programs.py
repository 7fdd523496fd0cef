"""Searching with BLAST+, DIAMOND or MMseqs2. They see row numbers, never the user's names."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.progress import core_count, report
from clansqt.measures.search.hits import Hits
from clansqt.measures.search.scoring import spelled
from clansqt.measures.search.settings import PROGRAMS, SearchSettings
from clansqt.model.arrays import as_rows

_COLUMNS = "qseqid sseqid evalue bitscore"


def search(sequences: Sequence[str], settings: SearchSettings) -> Iterator[Hits]:
    """Both directions of each pair, as the program reports them."""
    is_blast = settings.program.startswith("blast")
    # BLAST's own threads idle on a small database; the others index the database anew for each block.
    block, at_once = (50, core_count()) if is_blast else (max(5000, len(sequences) // 20), 1)
    letters = sequences if settings.program == "blastn" else list(map(spelled, sequences))
    starts = range(0, len(sequences), block)
    with tempfile.TemporaryDirectory(prefix="clansqt-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        _write_numbered(folder / "all.fasta", letters, 0)
        for start in starts:
            _write_numbered(folder / f"{start}.fasta", letters[start : start + block], start)
        commands = [_search_command(settings, start, len(sequences)) for start in starts]
        _run("Indexing the sequences", [_index_command(settings.program)], 1, folder)
        _run(f"Searching with {PROGRAMS[settings.program]}", commands, at_once, folder)
        for start in starts:
            report("Reading the hits", start, len(sequences))
            if (folder / f"{start}.hits").stat().st_size:
                first, second, evalues, bits = np.loadtxt(folder / f"{start}.hits", ndmin=2).T
                kept = first != second
                yield Hits(as_rows(first[kept]), as_rows(second[kept]), evalues[kept], bits[kept])


def _write_numbered(path: Path, sequences: Sequence[str], start: int) -> None:
    path.write_text("".join(f">{row}\n{each}\n" for row, each in enumerate(sequences, start)), "ascii", "replace")


def _index_command(program: str) -> list[str]:
    return {
        "blastp": "makeblastdb -in all.fasta -dbtype prot -out all",
        "blastn": "makeblastdb -in all.fasta -dbtype nucl -out all",
        "diamond": "diamond makedb --in all.fasta --db all",
        "mmseqs": "mmseqs createdb all.fasta all --dbtype 1",
    }[program].split()


def _search_command(settings: SearchSettings, start: int, count: int) -> list[str]:
    """Each program caps the hits of a query unless it is told otherwise."""
    program, limit, unbias = settings.program, max(settings.max_evalue, 1e-300), settings.composition
    if program == "diamond":
        return (
            f"diamond blastp --query {start}.fasta --db all --out {start}.hits --outfmt 6 {_COLUMNS} "
            f"--ultra-sensitive --max-target-seqs 0 --evalue {limit} --matrix {settings.matrix} "
            f"--comp-based-stats {unbias:d} --threads {core_count()}"
        ).split()
    if program == "mmseqs":
        if settings.matrix != "BLOSUM62":
            raise UserError("MMseqs2 comes with BLOSUM62 only. Choose that matrix or another program.")
        return (
            f"mmseqs easy-search {start}.fasta all {start}.hits work{start} --dbtype 1 -s 7.5 "
            f"--format-output query,target,evalue,bits --max-seqs {count} -e {limit} "
            f"--comp-bias-corr {unbias:d} --threads {core_count()}"
        ).split()
    scoring = f"-matrix {settings.matrix} -comp_based_stats {2 * unbias}" if program == "blastp" else "-task blastn"
    words = (
        f"{program} -query {start}.fasta -db all -out {start}.hits -evalue {limit} "
        f"-max_target_seqs {max(count, 5)} -max_hsps 1 {scoring} -outfmt"
    )
    return [*words.split(), f"6 {_COLUMNS}"]


def _run(stage: str, commands: Sequence[list[str]], at_once: int, folder: Path) -> None:
    """Cancel or a failure ends whatever is still running."""
    waiting = deque(enumerate(commands))
    running: dict[int, subprocess.Popen[bytes]] = {}
    try:
        while waiting or running:
            if waiting and len(running) < at_once:
                index, command = waiting.popleft()
                running[index] = _start(command, folder / f"{index}.log")
            report(stage, len(commands) - len(waiting) - len(running), len(commands))
            time.sleep(0.01)
            for index in [index for index, process in running.items() if process.poll() is not None]:
                if status := running.pop(index).returncode:
                    ending = (folder / f"{index}.log").read_text(errors="replace").strip().splitlines()[-4:]
                    raise UserError(f"{commands[index][0]} failed with status {status}: {' '.join(ending)}")
    finally:
        for process in running.values():
            with suppress(ProcessLookupError):
                # MMseqs2 works through child processes.
                os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()
            process.wait()


def _start(command: list[str], log: Path) -> subprocess.Popen[bytes]:
    program = shutil.which(command[0])
    if program is None:
        raise UserError(f"{command[0]} is not installed, or not on the PATH. The built-in search needs nothing.")
    with log.open("wb") as output:
        return subprocess.Popen(
            [Path(program).absolute(), *command[1:]],
            cwd=log.parent,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
