import os
import random
from contextlib import suppress

import pytest

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.formats.proteins import READERS
from clansqt.formats.proteins.cluster_files import read_clusters
from clansqt.formats.proteins.taxdump import read_lineages
from clansqt.model.recipe import ReadOptions
from tests.formats.proteins.test_fasta import CLEAN
from tests.formats.proteins.test_hits import SPELLINGS
from tests.support.proteins import taxdump

ROUNDS = int(os.environ.get("CLANSQT_FUZZ_ROUNDS", 300))
PIECES = (*b'\0 \t \n \r > # " , ; - \xff \xc3 | 1e999 nan 0 99999999999 Fields: ...'.split(b" "), b" ", b"")
CLUSTERS = (
    b">Cluster 0\n0\t72aa, >a... *\n1\t77aa, >b... at 45.00%\n",
    b"a\ta\na\tb\n",
    b'<ids>\n0 "a"\n</ids>\n<clusters>\noffset=0\n<cluster>\nname=x\nsize=1\nelements=0;\n</cluster>\n',
)


def damaged(content, chance):
    content = bytearray(content if isinstance(content, bytes) else content.encode())
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(content))
        content[start : start + chance.choice((0, 1, 5, 1000))] = chance.choice(PIECES)
    return content


@pytest.mark.filterwarnings("error")
def test_any_bytes_give_a_reading_or_a_clear_error(tmp_path):
    chance, path, readings = random.Random(0), tmp_path / "input", 0
    for _ in range(ROUNDS):
        path.write_bytes(damaged(chance.choice([CLEAN, CLEAN, *SPELLINGS.values(), *CLUSTERS]), chance))
        file = InputFile(path)
        with suppress(UserError):
            read_clusters(file)
        for reader in READERS:
            reader.find([file])
            with suppress(UserError):
                readings += bool(reader.read((file,), ReadOptions()).content.names)
    assert readings > ROUNDS / 10


@pytest.mark.filterwarnings("error")
def test_a_damaged_taxdump_gives_lineages_or_a_clear_error(tmp_path):
    chance, readings = random.Random(0), 0
    for _ in range(ROUNDS // 2):
        path = taxdump(tmp_path) / chance.choice(("names.dmp", "nodes.dmp", "merged.dmp"))
        path.write_bytes(damaged(path.read_bytes(), chance))
        with suppress(UserError):
            readings += bool(read_lineages(tmp_path, ["Homo sapiens", "Bacillus"], [99, 5, 12345]))
    assert readings > ROUNDS / 20
