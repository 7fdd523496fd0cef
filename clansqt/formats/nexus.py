"""NEXUS (Maddison, Swofford & Maddison 1997): blocks, commands, words and quoting.

Underscores stay as they are written, since that is how users know their names.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from clansqt.core.errors import UserError
from clansqt.core.line_ends import with_line_feeds
from clansqt.core.memo import remember_last
from clansqt.formats.files import InputFile

_QUOTED = r"'(?:[^']++|'')*+'"
# An apostrophe inside a word, as in Hawai'i, opens no quotation.
# A pattern that starts with a plain set of signs is searched for ten times as fast.
_STRUCTURE = re.compile(
    r"""[;\['"](?:(?<=[;\[])|(?<=')(?<![^\s=,;/(\]]')(?:(?:[^']++|'')*+')?|(?<=")(?<![^\s=]")[^"\n]*+")"""
)
_BRACKET = re.compile(r"[\[\]]")
_WORD = re.compile(rf"""{_QUOTED}|"[^"\n]*"|[^\s=,]+|[=,]""")
_WORD_OR_BREAK = re.compile(rf"{_QUOTED}|\S+|\n")
_NAME = re.compile(r"\s*(\w*)")


@dataclass(frozen=True)
class Command:
    name: str
    """In capitals."""
    text: str
    """What follows the name, without comments but with all its line breaks."""
    path: Path
    line: int

    def error(self, message: str) -> UserError:
        return UserError(message, self.path, self.line)

    def words(self) -> list[str]:
        """Unquoted; `=` and `,` are words of their own."""
        return [unquoted(word) for word in _WORD.findall(self.text)]

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        """The number and the unquoted, space-separated words of each line that has any."""
        for number, line in enumerate(self.text.split("\n"), self.line):
            if words := list(map(unquoted, _WORD_OR_BREAK.findall(line))) if "'" in line else line.split():
                yield number, words

    def settings(self) -> dict[str, str]:
        """`KEY=value` under the key in capitals, and "" under a bare key."""
        settings: dict[str, str] = {}
        key, words = "", iter(self.words())
        for word in words:
            if word == "=":
                settings[key] = next(words, "")
            else:
                settings[key := word.upper()] = ""
        return settings


@dataclass(frozen=True)
class Block:
    name: str
    """In capitals."""
    commands: tuple[Command, ...]
    path: Path
    line: int

    def command(self, name: str) -> Command | None:
        return next((command for command in self.commands if command.name == name), None)

    def required(self, name: str) -> Command:
        if found := self.command(name):
            return found
        raise UserError(f"The {self.name} block has no {name}.", self.path, self.line)

    def settings(self, command: str) -> dict[str, str]:
        found = self.command(command)
        return found.settings() if found else {}

    def dimension(self, name: str) -> int | None:
        """NTAX or NCHAR as declared, which is no licence to allocate."""
        value = self.settings("DIMENSIONS").get(name)
        if value is not None and not (value.isdecimal() and len(value) < 12):
            raise self.required("DIMENSIONS").error(f"{name} must be a whole number, not “{value}”.")
        return None if value is None else int(value)


def is_nexus(file: InputFile) -> bool:
    return file.head.lstrip()[:6].upper() == "#NEXUS"


def has_block(file: InputFile, *names: str) -> bool:
    """For recognising a file, so a damaged one is judged by the look of its start."""
    if not is_nexus(file):
        return False
    try:
        return find_block(blocks_of(file), *names) is not None
    except UserError:
        return bool(re.search(rf"\bbegin\s+({'|'.join(names)})\b", file.head, re.IGNORECASE))


@remember_last
def blocks_of(file: InputFile) -> list[Block]:
    """The last block may lack its END."""
    opened: list[tuple[Command, list[Command]]] = []
    for command in _commands(file):
        if command.name == "BEGIN":
            opened.append((command, []))
        elif opened:
            opened[-1][1].append(command)
    return [Block(begin.text.strip().upper(), tuple(inner), file.path, begin.line) for begin, inner in opened]


def find_block(blocks: Sequence[Block], *names: str) -> Block | None:
    return next((block for block in blocks if block.name in names), None)


def taxon_labels(blocks: Sequence[Block], block: Block) -> list[str]:
    """The labels that `block` lists itself, or else those of the TAXA block, or none."""
    taxa = find_block(blocks, "TAXA")
    labels = block.command("TAXLABELS") or (taxa.command("TAXLABELS") if taxa else None)
    return [word for _, words in labels.lines() for word in words] if labels else []


def quoted(name: str) -> str:
    """The name as one word. NEXUS readers end a matrix row at a line break, so that becomes a space."""
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9.]*", name) and name.upper() not in ("END", "ENDBLOCK", "BEGIN"):
        return name
    return "'" + re.sub(r"[\r\n]+", " ", name).replace("'", "''") + "'"


def unquoted(word: str) -> str:
    if len(word) > 1 and word[0] == word[-1] and word[0] in "'\"":
        return word[1:-1].replace("''", "'")
    return word


def taxa_block(names: Sequence[str]) -> str:
    """The names must be distinct."""
    labels = "".join(f"[{number}] {quoted(name)}\n" for number, name in enumerate(names, 1))
    return f"BEGIN TAXA;\nDIMENSIONS NTAX={len(names)};\nTAXLABELS\n{labels};\nEND;\n"


def _commands(file: InputFile) -> Iterator[Command]:
    text = re.sub("(?i)#NEXUS", "", with_line_feeds(file.utf8).decode(), count=1)
    pieces: list[str] = []
    line, kept_from, position = 1, 0, 0

    def error(message: str, at: int) -> UserError:
        return UserError(message, file.path, text.count("\n", 0, at) + 1)

    while found := _STRUCTURE.search(text, position):
        position = found.end()
        if found[0] == "'":
            raise error("A quotation starts here and never ends.", found.start())
        if found[0] == "[":
            position = _comment_end(text, position)
            if position < 0:
                raise error("A [comment] starts here and never ends.", found.start())
            pieces += text[kept_from : found.start()], "\n" * text.count("\n", found.start(), position)
            kept_from = position
        elif found[0] == ";":
            command = "".join([*pieces, text[kept_from : found.start()]])
            if name := _NAME.match(command):
                yield Command(name[1].upper(), command[name.end() :], file.path, line + name[0].count("\n"))
            line += command.count("\n")
            pieces, kept_from = [], position
    rest = "".join([*pieces, text[kept_from:]])
    if (name := _NAME.match(rest)) and name[1].upper() not in ("", "END"):
        message = f"{name[1]} starts here and no semicolon ends it. Is the file cut short?"
        raise UserError(message, file.path, line + name[0].count("\n"))


def _comment_end(text: str, start: int) -> int:
    depth = 1
    for bracket in _BRACKET.finditer(text, start):
        depth += 1 if bracket[0] == "[" else -1
        if not depth:
            return bracket.end()
    return -1
