"""The flags of Java CLANS and CLANS 2, from the command line and from Java's file of flags."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from clansqt.cli.inputs import print_notes
from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.model.recipe import Note

DEFAULT_CONFIGURATION = Path("clans.conf")

_WORD = re.compile(r'"([^"]*)"|(#.*)|([^\s#]+)')


def _truth(text: str) -> bool:
    """Java takes all but t and true for false, even yes and 1. Those cannot have been meant so."""
    if text.lower() not in ("t", "true", "f", "false", "n", "no", "0"):
        raise ValueError
    return text.lower().startswith("t")


def _number(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError
    return value


def _format(text: str) -> str:
    if text not in ("clans", "delimited"):
        raise ValueError
    return text


_EXPECTED: dict[Any, str] = {
    _truth: "t or f",
    _number: "a number",
    int: "a whole number",
    _format: "clans or delimited",
}


class Flag(NamedTuple):
    spellings: str
    read: Callable[[str], Any] | None
    """None for a flag without a value."""
    unused: str
    """Why it can have no effect."""

    @property
    def name(self) -> str:
        return self.spellings.split()[0].lstrip("-")


_SEARCH = "it belongs to a search with -infile"
_NOT_RUN = "clansqt runs no command lines; -blastpath only chooses among blastp, blastn, diamond and mmseqs"
_ENRICHING = "clansqt adds only the sequences that it is given, and runs no PSI-BLAST"
_OWN_BLOCKS = "clansqt divides the search by itself and never caps the hits"
_CONVEX = "it belongs to -clusterConvex t"
_FORCE = "there is no map to apply it to"

FLAGS = (
    Flag("-help -? ? -h --help", None, ""),
    Flag("-nogui", None, ""),
    Flag("-nographics", _truth, "-nogui or -saveto already rules the window out"),
    Flag("-conf -c", str, ""),
    Flag("-load -l", str, "another input takes its place"),
    Flag("-infile -in -i", str, "another input takes its place, or -docalc is f"),
    Flag("-olddata", str, "another input takes its place, or -docalc is f"),
    Flag("-newseqs", str, "it belongs to -olddata"),
    Flag("-docalc", _truth, "-load needs no search"),
    Flag("-input_format", _format, "it belongs to -load"),
    Flag("-saveto", str, ""),
    Flag("-output_format", _format, "it belongs to -saveto"),
    Flag("-dorounds -rounds", int, "the window runs the layout until it has settled"),
    Flag("-initialize", _truth, _FORCE),
    Flag("-pval -p", _number, "-scval takes its place, or there is no map"),
    Flag("-eval -e", _number, "it belongs to a search with -infile or -newseqs"),
    Flag("-scval -sc", _number, f"{_SEARCH}, or to a map of scores"),
    Flag("-matrix", str, _SEARCH),
    Flag("-blastpath -blast", str, _SEARCH),
    Flag("-exhaustive", int, "it belongs to -newseqs"),
    Flag("-cpu -cores", int, "it must be 1 or more"),
    Flag("-verbose -v", int, ""),
    Flag("-clusterConvex", _truth, _FORCE),
    Flag("-stdevCutoff -std", _number, _CONVEX),
    Flag("-minClusterSeqNum -min", int, _CONVEX),
    Flag("-cluster2d", None, _FORCE),
    *(
        Flag(f"--{name}", _number, _FORCE)
        for name in ("att_val", "rep_val", "cooling", "maxmove", "dampening", "gravity")
    ),
    *(Flag(f"--{name}", int, _FORCE) for name in ("att_exp", "rep_exp")),
    *(Flag(spellings, str, _NOT_RUN) for spellings in ("-formatdbpath -fdb", "-cmd")),
    *(Flag(spellings, str, _OWN_BLOCKS) for spellings in ("-blastblocks -bb", "-addblastvb", "-lowmem")),
    *(Flag(spellings, str, "clansqt keeps no tmpblasthsp.txt") for spellings in ("-readblast", "-skipcheckdone")),
    *(
        Flag(spellings, str, _ENRICHING)
        for spellings in (
            "-referencedb -refdb",
            "-enrichseqs",
            "-gatherseqseval",
            "-rmseqseval",
            "-maxenrichseqsnum",
        )
    ),
    Flag("-savepos", _truth, "only the last round's positions are saved"),
    Flag("-loadalt", str, "-load recognises matrix files too"),
    Flag("--debug", None, "there are no further diagnostics"),
)
_BY_SPELLING = {spelling.lower(): flag for flag in FLAGS for spelling in flag.spellings.split()}


class Given(NamedTuple):
    flag: Flag
    spelling: str
    value: Any


class Call:
    """The flags of one call. It keeps track of those that were never asked for."""

    def __init__(self, words: Sequence[str]):
        self._given = {each.flag.name: each for each in _parsed(words)}
        self._taken: set[str] = set()
        self.is_clans2 = self.take("nogui", False)
        self.configuration: Path | None = None
        named = self.take("conf")
        if named or (not self.is_clans2 and DEFAULT_CONFIGURATION.is_file()):
            self.configuration = Path(named or DEFAULT_CONFIGURATION)
            self._given = {each.flag.name: each for each in _configured(self.configuration)} | self._given

    def has(self, name: str) -> bool:
        return name in self._given

    def take(self, name: str, default: Any = None) -> Any:
        self._taken.add(name)
        return self._given[name].value if name in self._given else default

    def unused(self) -> Iterator[str]:
        for name, given in self._given.items():
            if name not in self._taken:
                yield f"{given.spelling} has no effect: {given.flag.unused}."


def say(*texts: str) -> None:
    print_notes(map(Note, texts))


def _flag_for(spelling: str, may_be_shortened: bool) -> Flag | None:
    """CLANS 2 takes the start of a flag for the flag, if it starts no other."""
    if spelling in _BY_SPELLING or not may_be_shortened:
        return _BY_SPELLING.get(spelling)
    fitting = {flag for known, flag in _BY_SPELLING.items() if known.startswith(spelling)}
    return fitting.pop() if len(fitting) == 1 else None


def _parsed(words: Sequence[str]) -> Iterator[Given]:
    waiting = iter(words)
    for word in waiting:
        spelling, joined, text = word.partition("=")
        flag = _flag_for(spelling.lower(), may_be_shortened="-nogui" in words)
        if flag is None or (joined and flag.read is None):
            raise UserError(f"“{word}” is no flag of Java CLANS or CLANS 2. clansqt -? lists them.")
        if flag.read is None:
            yield Given(flag, spelling, True)
            continue
        if not joined:
            text = next(waiting, "-?")
            if text.lower() in _BY_SPELLING:
                raise UserError(f"{spelling} needs a value.")
            # Java's scripts pass a command's quotes on, with its words apart.
            while text.count('"') == 1 and (more := next(waiting, None)) is not None:
                text = f"{text} {more}"
        try:
            yield Given(flag, spelling, flag.read(text.strip('"')))
        except ValueError:
            raise UserError(f"{spelling} needs {_EXPECTED[flag.read]}, not “{text}”.") from None


def _configured(path: Path) -> Iterator[Given]:
    for number, line in enumerate(InputFile(path).text.splitlines(), 1):
        try:
            for given in _parsed([quoted or word for quoted, comment, word in _WORD.findall(line) if not comment]):
                if given.flag.name in ("conf", "nogui"):
                    raise UserError(f"{given.spelling} belongs on the command line.")
                yield given
        except UserError as error:
            raise UserError(error.message, path, number) from None
