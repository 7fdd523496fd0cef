import re
import zipfile

import pytest

from clansqt.core.errors import UserError
from clansqt.workflows.opening import open_document
from clansqt.workflows.summary import summary
from tests.formats.clans.maps import assert_same, read, reopened

TRUNCATED = "hendecads_5R_3MM_seq.fasta.clans"


def counts_in_readme(data):
    rows = re.findall(
        r"^\| `(.+?)` .*\| ([\d,]+) \| ([\d,]+) \| (\d+) \|", (data / "clans/README.md").read_text(), re.M
    )
    assert len(rows) >= 16
    return {name: [int(count.replace(",", "")) for count in counts] for name, *counts in rows if name != TRUNCATED}


def test_every_map_has_its_counts_and_survives_saving_and_zipping(data, tmp_path):
    for name, counts in counts_in_readme(data).items():
        document = open_document(data / "clans" / name)
        assert [summary(document)[each] for each in ("nodes", "pairs", "groups")] == counts, name
        again = reopened(document, tmp_path)
        assert_same(again.changed(recipe=None), document.changed(recipe=None), name)
        with zipfile.ZipFile(tmp_path / "map.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(data / "clans" / name, name)
        unzipped = open_document(tmp_path / "map.zip")
        assert_same(unzipped.changed(recipe=None), document.changed(recipe=None), name)


def test_the_truncated_map_says_where_it_breaks_off(data):
    with pytest.raises(UserError, match=r"line 93799: The file breaks off inside <pos>.*“31212 "):
        read(data / "clans" / TRUNCATED)


def test_clans2s_full_save_has_its_categories_features_and_taxonomy(data):
    reading = read(data / "clans/Cereblon_829_custom_settings_added_groups_params.clans")
    document = reading.content
    categories = [each for each in document.group_sets if "tax_level" not in each.foreign]
    assert (len(categories), sum(len(each.groups) for each in categories)) == (3, 17)
    assert any(each.is_numeric and each.gradient for each in document.attributes)
    assert "Eukaryota" in document.attribute("Domain").texts()
    assert reading.notes == ()
