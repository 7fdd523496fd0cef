"""Whatever the bytes, the outcome is a usable document or a clear error."""

import json
import random
import re

import pytest

from clansqt.core.errors import UserError
from clansqt.formats.clans.writing import write_clans
from clansqt.workflows.summary import summary
from tests.formats.clans.maps import PLAIN, assert_same, forged, full_document, read_text, reopened

ROUNDS = 200
PARTS = (
    *(bytes([each]) for each in b"019-.e;:=<>/# \t\r\n\0\xff\xc3"),
    *b"nan 1e308 -1e308 1e-320 99999999999999999999 \xc2\xb2 \xd9\xa3 \xff\xfe".split(),
    b"9" * 5000,
)
VALUES = (
    None,
    True,
    -1,
    0,
    7,
    2**31,
    10**30,
    10**400,
    1e308,
    float("nan"),
    "",
    "</function>",
    "\ud800",
    [],
    [[]],
    [0],
    {},
)
ALL_BLOCKS = PLAIN.replace("pval", "usescval=true\ndotsize=3\nnodes_color=1;2;3;4\nrounds_done=3\npval").replace(
    "<hsp>",
    "<seqparams>\nparam=Mass\nmin_color=0;0;0\nmax_val=9\nvalues=1 2 NA\n</seqparams>\n"
    "<taxonomy>\ntax_level=Domain\nname=Archaea\nnumbers=0;2;\n</taxonomy>\n<weight>\n>a\n2\n</weight>\n"
    "<rotmtx>\n0;1;0;\n1;0;0;\n0;0;1;\n</rotmtx>\n<function>\na';'b\n</function>\n<hsp>",
)
MATRIX = "sequences=2\n<seqs>\n>a\n>b\n</seqs>\n<mtx>\n0 4\n3 1\n</mtx>\n"


def damaged(data, draw):
    for _ in range(draw.randint(1, 3)):
        lines = data.splitlines(keepends=True)
        place = draw.randrange(len(lines))
        line, at = lines[place], draw.randrange(len(lines[place]))
        numbers = list(re.finditer(rb"[\d.]+", line)) or [re.match(b"", line)]
        number = draw.choice(numbers)
        lines[place] = draw.choice(
            [
                b"",
                line + draw.choice(lines),
                line[:at] + draw.choice(PARTS) + line[at + draw.randrange(3) :],
                line[: number.start()] + draw.choice(PARTS) + line[number.end() :],
            ]
        )
        data = b"".join(lines)
    return data


def spoil(value, draw):
    keys = list(value) if isinstance(value, dict) else range(len(value))
    key = draw.choice(keys)
    if isinstance(value[key], dict | list) and value[key] and draw.random() < 0.85:
        spoil(value[key], draw)
    elif draw.random() < 0.1:
        del value[key]
    else:
        value[key] = json.loads(json.dumps(draw.choice(VALUES)))


def check(folder, content):
    try:
        document = read_text(folder, content).content
    except UserError as error:
        assert error.path
        return False
    assert summary(document)["edges"] == len(document.edges)
    for each in document.group_sets:
        each.owners(document.size)
    assert_same(reopened(document, folder).pairs, document.pairs)
    return True


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    write_clans(full_document(tmp_path), tmp_path / "map.clans")
    return (tmp_path / "map.clans").read_text("utf-8")


@pytest.mark.parametrize("sample", [ALL_BLOCKS, MATRIX, None], ids=["blocks", "matrix", "session"])
def test_damaged_text(tmp_path, session, sample):
    draw = random.Random(0)
    opened = [check(tmp_path, damaged((sample or session).encode(), draw)) for _ in range(ROUNDS)]
    assert any(opened) and not all(opened)


def test_forged_records_never_keep_a_map_from_opening(tmp_path, session):
    draw, names = random.Random(0), re.findall(r"(?m)^#clansqt 1 (\w+)", session)
    for _ in range(ROUNDS):
        assert check(tmp_path, forged(session, draw.choice(names), lambda head: spoil(head, draw)))
