"""Small .clans files and documents, and a comparison that misses nothing."""

import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import numpy as np

from clansqt.formats.clans.reading import read_clans
from clansqt.formats.clans.writing import write_clans
from clansqt.formats.files import InputFile
from clansqt.model.arrays import as_rows
from clansqt.model.attributes import Attribute, Gradient
from clansqt.model.camera import Camera
from clansqt.model.document import Document
from clansqt.model.edges import EdgeRule
from clansqt.model.forces import Forces
from clansqt.model.groups import Group, GroupLook, GroupSet
from clansqt.model.pairs import Kind
from clansqt.model.recipe import Note, ReadOptions, Recipe
from clansqt.model.scope import Scope, Subset
from clansqt.model.style import EdgeBin, Style
from clansqt.model.views import TreeSettings, Views
from tests.support.documents import pair_list

PLAIN = """sequences=3
<param>
pval=1e-4
</param>
<seq>
>a
MKV
>b
MRV
>c

</seq>
<seqgroups>
name=first
type=3
size=8
hide=0
color=255;0;0;255
numbers=0;1;
</seqgroups>
<pos>
0 0.0 0.0 0.0
1 1.0 0.0 0.0
2 0.0 1.0 0.5
</pos>
<hsp>
0 1:1e-100
1 2:1e-50
</hsp>
"""

ODD_NAMES = (
    "", " ", " padded ", "twice", "twice", "two\nlines", "carriage\rreturn", "tab\there", "\x01", "\0", "=1+1",
    "#clansqt 1 x", ">arrow", "</seq>", "<hsp>", "name=x;y", "ǃXóõ ˈʃ", "Ã©€", "中文", "العربية", "😀",
    "line\u2028break", "\ufeffmark", "\udc80", "x" * 400,
)  # fmt: skip


def read(path):
    return read_clans(InputFile(path))


def read_text(folder, text):
    path = folder / "map.clans"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read(path)


def reopened(document, folder):
    """Nothing may be remarked on or set aside."""
    write_clans(document, folder / "saved.clans")
    reading = read(folder / "saved.clans")
    assert (reading.notes, reading.set_aside) == ((), ())
    return reading.content


def forged(text, name, change):
    """With one record's head changed, under a fitting checksum."""
    line = re.search(rf"(?m)^#clansqt 1 {name} \w+ (.*)$", text)
    head = json.loads(line[1])
    change(head)
    body = json.dumps(head)
    return text.replace(line[0], f"#clansqt 1 {name} {zlib.crc32((name + body).encode()):08x} {body}")


def rows_of(pairs):
    return list(zip(pairs.first.tolist(), pairs.second.tolist(), pairs.values.tolist(), strict=True))


def assert_same(found, expected, place="document"):
    if is_dataclass(expected):
        assert type(found) is type(expected), place
        for each in fields(expected):
            assert_same(getattr(found, each.name), getattr(expected, each.name), f"{place}.{each.name}")
    elif isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(found, expected, place, strict=True)
    elif isinstance(expected, Mapping):
        assert found.keys() == expected.keys(), place
        for key in expected:
            assert_same(found[key], expected[key], f"{place}[{key!r}]")
    elif isinstance(expected, tuple):
        assert isinstance(found, tuple) and len(found) == len(expected), place
        for index, (one, other) in enumerate(zip(found, expected, strict=True)):
            assert_same(one, other, f"{place}[{index}]")
    else:
        assert found == expected, place


def full_document(folder):
    """Needs every record. `version-1.clans` holds it, so add to a copy instead of changing it."""
    positions = np.arange(15.0).reshape(5, 3) / 7
    look = GroupLook((10, 20, 30, 200), 9, None, (1, 2, 3, 255), 14, False, True, True, (0.5, -1.0, 0.0))
    return Document(
        names=("ǃXóõ", " padded ", "", "twice", "twice"),
        sequences=("MKV", "", "#MRV", "M-KV", "X"),
        pairs=pair_list(5, Kind.DISTANCE, [(0, 1, 2.5), (1, 0, 3.5), (3, 2, 0.1), (2, 2, 0), (0, 4, 40)]),
        attributes=(
            Attribute("Age", np.array([1.5, np.nan, -3, 0, 1e300]), Gradient((0, 0, 0, 255), (9, 9, 9, 255), -1.0)),
            Attribute.of_texts("Family", ["Tuu", "", "=x", "two\nlines", "long " * 500]),
        ),
        positions=positions,
        rounds_done=12,
        rule=EdgeRule(cutoff=10.0, rescale=True),
        forces=Forces(dims=2, attraction=3.5, repulsion_exponent=2),
        group_sets=(
            GroupSet("Before", (Group("all", as_rows(range(5))),), {"text_size": "12"}),
            GroupSet(
                "Active",
                (Group("one", as_rows([0, 1]), look, 0.75), Group("none", as_rows([])), Group("", as_rows([1, 4]))),
            ),
            GroupSet("After"),
        ),
        active_set=1,
        scope=Scope(as_rows([3]), (Subset(as_rows([0, 1, 3, 4]), positions + 1),)),
        style=Style(point_size=2, colour_by="Age", edge_bins=(EdgeBin(0.25, (1, 2, 3, 4), 2.0),)),
        views=Views(open=("tree",), tree=TreeSettings("radial", "ǃXóõ")),
        cameras={"map": Camera(((0.0, 1.0, 0.0), (-1.0, 0.0, 0.0), (0.0, 0.0, 1.0)), (1.0, 2.0, 3.0), 7.5)},
        recipe=Recipe(
            (str(folder / "data" / "words.tsv"),),
            ReadOptions(values=Kind.DISTANCE, roles={"Lect": "language"}),
            "ldnd",
            {"least": 28, "meanings": ("I", "you")},
            (("Family", "Tuu"),),
            (str(folder.parent / "table.csv"),),
        ),
        notes=(Note("Lists that were left out", ("A", "B")),),
        foreign={"use_weights": "a=b", "blastpath": "blastp", "<function>": "map.txt';'NONE"},
    )
