"""Each program opens what clansqt saved and saves it again; what it then wrote must be the same map."""

import os
import re
import shutil

import numpy as np
import pytest

from clansqt.formats.clans import edge_lines
from clansqt.formats.clans.writing import write_clans
from clansqt.model.arrays import as_rows
from clansqt.model.document import Document
from clansqt.model.groups import Group, GroupSet
from clansqt.model.pairs import Kind, PairMatrix
from clansqt.workflows.opening import open_document
from tests.formats.clans.maps import ODD_NAMES, full_document, read
from tests.formats.clans.peers import resaved_by_clans2, resaved_by_java
from tests.support.documents import families, pair_list


@pytest.fixture(params=["Java CLANS", "CLANS 2"])
def resave(request):
    jar, checkout, python = (os.environ.get(f"CLANSQT_{each}") for each in ("JAVA_CLANS", "CLANS2", "CLANS2_PYTHON"))
    if request.param == "CLANS 2":
        if not (checkout and python):
            pytest.skip("CLANSQT_CLANS2 and CLANSQT_CLANS2_PYTHON are not set")
        return lambda files: resaved_by_clans2(files, python, checkout)
    if not (jar and shutil.which("javac")):
        pytest.skip("CLANSQT_JAVA_CLANS is not set, or there is no JDK")
    return lambda files: resaved_by_java(files, jar)


def made_documents(folder):
    random = np.random.default_rng(0)
    for kind in Kind:
        values = 10 ** random.uniform(-30, 25, 40) * (1 if kind is Kind.EVALUE else random.choice([-1, 1], 40))
        triples = [(*random.integers(0, 8, 2), value) for value in (*values, 0)]
        yield Document(tuple("abcdefgh"), pair_list(8, kind, triples))
        yield Document(tuple("abcd"), PairMatrix(4, kind, np.array([0, 1e-9, np.nan, 0.5, 1, 300])))
        yield Document(("alone",), pair_list(1, kind, []))
    groups = GroupSet("Odd", tuple(Group(name, as_rows([row])) for row, name in enumerate(ODD_NAMES)))
    yield Document(ODD_NAMES, pair_list(len(ODD_NAMES), Kind.EVALUE, [(0, 1, 0.5)]), ODD_NAMES, group_sets=(groups,))
    yield full_document(folder)
    yield families()


def check(resave, documents, files):
    for document, file, resaved in zip(documents, files, resave(files), strict=True):
        theirs = read(resaved.path).content
        file.write_bytes(re.sub(rb"(?m)^(#clansqt|clansqt_records).*\n", b"", file.read_bytes()))
        listed = read(file).content
        assert theirs.size == document.size
        assert [name[:250] for name in theirs.names] == [name[:250] for name in listed.names]
        assert theirs.pairs.count == document.pairs.count
        np.testing.assert_array_equal(np.isnan(theirs.pairs.condensed()), np.isnan(document.pairs.condensed()))
        np.testing.assert_allclose(
            theirs.pairs.merged, listed.pairs.merged, rtol=1e-6, atol=1e-38 * (listed.pairs.kind is not Kind.EVALUE)
        )
        np.testing.assert_allclose(theirs.positions, listed.positions, rtol=1e-6, atol=1e-30)
        groups = [group for each in theirs.group_sets for group in each.groups]
        assert [each.name for each in groups] == [each.name for each in listed.groups.groups]
        assert [(each.rows.tolist(), each.look.colour) for each in groups] == [
            (each.rows.tolist(), each.look.colour) for each in document.groups.groups if len(each.rows)
        ]


def saved(documents, folder, prefix):
    files = [folder / f"{prefix}-{number}.clans" for number in range(len(documents))]
    for document, file in zip(documents, files, strict=True):
        write_clans(document, file)
    return files


def test_every_kind_of_values_and_odd_names(resave, tmp_path, monkeypatch):
    documents = list(made_documents(tmp_path))
    files = saved(documents, tmp_path, "small")
    monkeypatch.setattr(edge_lines, "WORTH_COMPILING", 0)
    check(resave, documents * 2, files + saved(documents, tmp_path, "compiled"))


def test_the_published_maps(resave, tmp_path, data):
    documents = [open_document(path) for path in sorted(data.glob("clans/*.clans")) if "5R_3MM" not in path.name]
    check(resave, documents, saved(documents, tmp_path, "published"))
