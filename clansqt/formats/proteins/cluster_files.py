"""Clusters made by CD-HIT and MMseqs2, and the cluster files that Java CLANS reads."""

import re
from dataclasses import dataclass

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.formats.files import InputFile

_CD_HIT_MEMBER = re.compile(r"\d+\s+\d+\s?(?:aa|nt), >(.+?)\.\.\. ?(\*|at .*)?")
_JAVA_ID = re.compile(r'(\S+)\s+"(.*)"')


@dataclass(frozen=True)
class Clusters:
    members: list[tuple[str, list[str]]]
    """Each cluster's name, and the names of its members."""
    cuts_names: bool = False
    """CD-HIT keeps only the start of a long name."""


def is_java_clusters(file: InputFile) -> bool:
    return file.head.lstrip().lower().startswith("<ids>")


def read_clusters(file: InputFile) -> Clusters:
    lines = [(number, line.strip()) for number, line in enumerate(file.text.splitlines(), 1) if line.strip()]
    if not lines:
        raise UserError("The file is empty.", file.path)
    report(f"Reading {file.name}")
    if is_java_clusters(file):
        return Clusters(_java(lines, file))
    if lines[0][1].startswith(">Cluster"):
        return Clusters(_cd_hit(lines, file), cuts_names=True)
    return Clusters(_mmseqs(lines, file))


def _cd_hit(lines: list[tuple[int, str]], file: InputFile) -> list[tuple[str, list[str]]]:
    clusters: list[tuple[str, list[str]]] = []
    for number, line in lines:
        if line.startswith(">Cluster"):
            clusters.append((line[1:], []))
        elif member := _CD_HIT_MEMBER.fullmatch(line):
            clusters[-1][1].append(member[1])
        else:
            raise UserError("A member of a CD-HIT cluster looks like “0 128aa, >name... *”.", file.path, number)
    return clusters


def _mmseqs(lines: list[tuple[int, str]], file: InputFile) -> list[tuple[str, list[str]]]:
    clusters: dict[str, list[str]] = {}
    for number, line in lines:
        if line.startswith("#"):
            continue
        cells = [cell.strip(' "') for cell in re.split("\t" if "\t" in line else "[,;]| +", line)]
        if len(cells) != 2:
            expected = "a CD-HIT .clstr file, or MMseqs2's two columns: representative and member"
            raise UserError(f"This is not {expected}.", file.path, number)
        clusters.setdefault(cells[0], []).append(cells[1])
    if not any(representative in members for representative, members in clusters.items()):
        advice = "For a table of names and groups, make the set from a table."
        raise UserError(f"No representative in column 1 is a member in column 2. {advice}", file.path)
    return list(clusters.items())


def _java(lines: list[tuple[int, str]], file: InputFile) -> list[tuple[str, list[str]]]:
    names: dict[str, str] = {}
    clusters = []
    title = offset = ""
    several_offsets = sum(line.startswith("offset=") for _, line in lines) > 1
    for number, line in lines:
        key, _, value = line.partition("=")
        if key == "offset":
            offset = f" (offset {value})" if several_offsets else ""
        elif key == "name":
            title = value + offset
        elif key == "elements":
            ids = [each.strip() for each in value.split(";") if each.strip()]
            if unknown := [each for each in ids if each not in names]:
                raise UserError(f"The element {unknown[0]} is not listed in <ids>.", file.path, number)
            clusters.append((title, [names[each] for each in ids]))
        elif entry := _JAVA_ID.fullmatch(line):
            names[entry[1]] = entry[2]
        elif key != "size" and not line.startswith("<"):
            raise UserError("This line is neither an id with its quoted name nor part of a cluster.", file.path, number)
    return clusters
