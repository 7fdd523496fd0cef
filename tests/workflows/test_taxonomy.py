import shutil
from pathlib import Path

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.model.attributes import Attribute
from clansqt.workflows.taxonomy import grouped_by_taxonomy
from tests.support.documents import families
from tests.support.proteins import TAXA, taxdump

PHYLA = {
    "XP_1 cereblon [Homo sapiens]": "Chordata",
    "sp|P1|A_HUMAN A OS=Homo sapiens OX=9606 GN=A": "Chordata",
    "UniRef90_P1 n=1 TaxID=99": "Chordata",
    "a synonym [HUMAN]": "Chordata",
    "WP_1 [acyl-carrier-protein] synthase [Bacillus subtilis subsp. novus X1]": "Bacillota",
    "WP_2 [[Clostridium] innocuum]": "Bacillota",
    "after a name with an open quote [NA]": "Bacillota",
    "Bacillus_subtilis_168": "Bacillota",
    "a bacterium or a stick insect [Bacillus]": "",
    "unknown [Nessiteras rhombopteryx]": "",
}


@pytest.fixture
def document():
    return families(2, 5).changed(names=tuple(PHYLA))


@pytest.mark.parametrize("form", ["folder", "names.dmp", "gztar", "zip"])
def test_organisms_are_found_in_the_names(document, tmp_path, form):
    folder = taxdump(tmp_path / "dump")
    place = {"folder": folder, "names.dmp": folder / form}.get(form)
    grouped, notes = grouped_by_taxonomy(document, place or Path(shutil.make_archive(folder, form, folder)))
    assert grouped.attribute("NCBI phylum").texts() == list(PHYLA.values())
    assert {group.name: len(group.rows) for group in grouped.groups.groups} == {"Chordata": 4, "Bacillota": 4}
    assert grouped.attribute("NCBI domain").text(0) == "Eukaryota"
    assert grouped.attribute("NCBI lineage").text(0) == "Eukaryota; Chordata; Homo; Homo sapiens"
    assert sorted(name for note in notes for name in note.items) == sorted(list(PHYLA)[-2:])


def test_a_column_of_ids_can_stand_in(tmp_path):
    document = families(1, 3).with_attributes(Attribute("Taxon", np.array([9606, 11, np.nan])))
    grouped, [note] = grouped_by_taxonomy(document, taxdump(tmp_path), "genus", "Taxon")
    assert [group.name for group in grouped.groups.groups] == ["Homo", "Bacillus"]
    assert note.items == document.names[2:]


def test_what_is_missing_is_named(document, tmp_path):
    with pytest.raises(UserError, match="No organism was recognised"):
        grouped_by_taxonomy(families(), taxdump(tmp_path))
    with pytest.raises(UserError, match="another rank"):
        grouped_by_taxonomy(document, tmp_path, "order")
    with pytest.raises(UserError, match="own ancestor"):
        grouped_by_taxonomy(document, taxdump(tmp_path, [*TAXA, (7, 9, "domain", "Eukaryota")]))
    (tmp_path / "nodes.dmp").unlink()
    with pytest.raises(UserError, match=r"no nodes\.dmp"):
        grouped_by_taxonomy(document, tmp_path)
