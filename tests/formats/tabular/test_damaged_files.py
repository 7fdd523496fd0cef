"""Whatever the bytes, the outcome is a document or a clear error. CLANSQT_FUZZ sets the number of tries."""

import os
import random

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.model.recipe import ReadOptions
from clansqt.workflows.attributes import attach_table
from clansqt.workflows.opening import make_recipe, source_for
from tests.support.documents import families

SAMPLES = {
    "square.csv": 'T\n\nName,Group,a,"b, c",d\na,X,0,0.25,1e-3\n"b, c",X,0.25,0,NA\nd,Y,1e-3,NA,0\n\nSource: x\n',
    "lower.tsv": "\ta\tb\tc\td\na\t1\nb\t0,5\t1\nc\t0,25\t0,1\t1\nd\t3%\t0,2\t0,3\t1\n",
    "last.csv": "a\n1,b\n2,3,c\n4,5,6,d\n",
    "edges.csv": 'source;target;distance\na;"b ""x""";0,5\n# remark\na;c;1\nc;d;NA\nd;a;2\n',
    "edges.txt": "// list\na b 0.5\nb c\n'c d' e 1e-5\n",
    "long.csv": 'Language,Family,Meaning,Form,Cognate\nA,X,hand,ka,1\nA,X,2,ni,2\nB,Y,hand,ga,1\nB,Y,2,"du, do",3\n',
    "features.csv": "Language,Feature,Value\nA,Order,SVO\nA,Tone,no\nB,Order,SOV\nB,Tone,no\n",
    "wide.csv": "Meaning,A,B,C\nFamily,X,X,Y\nhand,ka,ga,ti\ntwo,ni,du,?\ndog,o,u,e\n",
    "matrix.phy": "  3\nOld Norse 0.0 0.2\n 0.3\nb         0.2 0.0 0.4\nc         0.3 0.4 0.0\n",
    "matrix.nex": "#NEXUS\nbegin taxa; dimensions ntax=3; taxlabels a 'b c' d; end;\nbegin distances;\n"
    "format triangle=lower nodiagonal interleave labels; [x]\nmatrix\na\n'b c' 1\nd 2 ?\n;\nend;\n",
}
PIECES = (
    *"\n\r\t ,;\"'[]#=-.0\0",
    "\n\n",
    "NA",
    "1e999",
    "9" * 30,
    "²",
    "٣",
    "é",
    "\ufeff",
    "\x85",
    ",,,,",
    "nolabels ",
)
CHOICES = [ReadOptions(), ReadOptions(), ReadOptions(values="distance"), ReadOptions(transposed=True)] + [
    ReadOptions(reader="table", arrangement=each) for each in ("matrix", "edges", "long", "words", "features")
]


def damaged(text, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(text) + 1)
        stop = start + chance.choice((0, 0, 1, 1, 3, 12, 40, 400))
        elsewhere = chance.randrange(len(text) + 1)
        text = text[:start] + chance.choice((chance.choice(PIECES), "", text[elsewhere : elsewhere + 15])) + text[stop:]
    return text.encode(chance.choice(("utf-8", "utf-8", "utf-8", "utf-16", "cp1252")), "replace")


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_never_crashes(tmp_path, name):
    chance, path, outcomes = random.Random(name), tmp_path / name, set()
    described = families().changed(names=tuple("abcdAB") * 6)
    for _ in range(int(os.environ.get("CLANSQT_FUZZ", 150))):
        path.write_bytes(damaged(SAMPLES[name], chance))
        try:
            if chance.random() < 0.1:
                attach_table(described, path)
            content = source_for(make_recipe(path, reading=chance.choice(CHOICES))).reading.content
            assert all(len(each.values) == len(content.names) for each in content.attributes)
            if pairs := getattr(content, "pairs", None):
                assert pairs.size == len(content.names)
                assert not np.isinf(pairs.merged).any()
            outcomes.add("read")
        except UserError as error:
            assert error.path, error
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
