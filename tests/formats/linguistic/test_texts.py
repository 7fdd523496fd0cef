import pytest

from clansqt.core.errors import UserError
from tests.formats.linguistic.samples import TEXTS, columns, read, written


def test_a_folder_with_a_readme_a_licence_and_a_table_of_its_files(tmp_path):
    extras = {"README.md": "About.", "LICENSE": "Free.", "groups.csv": "file,branch\nenglish.txt,G\nfrench.txt,R\n"}
    texts = read(written(tmp_path, TEXTS | extras)).content
    assert texts.names == ("english", "french")
    assert texts.texts == tuple(TEXTS.values())
    assert columns(texts)["branch"] == ["G", "R"]


def test_files_of_one_name_are_told_apart_by_suffix_or_folder(tmp_path):
    english, french = TEXTS.values()
    assert read(written(tmp_path, {"a.en": english, "a.fr": french})).content.names == ("a.en", "a.fr")
    for language in ("en", "fr"):
        (tmp_path / language).mkdir()
    paths = [written(tmp_path / "en", {"a.txt": english}), written(tmp_path / "fr", {"a.txt": french})]
    assert read(paths).content.names == ("en", "fr")


@pytest.mark.parametrize(
    "text",
    [
        "Roses are red,\nviolets are blue,\nsugar is sweet,\nand so are you,\nmy dear",
        "\tIt was a dark night.\n\tThe rain fell.\n\tNobody came.\n",
        "<<Good morning>>, she said. He did not answer.\n",
        "人人生而自由，在尊严和权利上一律平等。\n",
        "Article 1\nAll are free.\nArticle 2\nAll are equal.\n",
        "1\tAll of them are free.\n2\tAll of them are equal.\n",
    ],
    ids=["verse", "indented", "quotation", "Chinese", "numbered", "corpus"],
)
def test_prose_of_any_shape_is_a_text(tmp_path, text):
    assert read(written(tmp_path, TEXTS | {"third.txt": text})).content.names == ("english", "french", "third")


def test_one_text_gets_advice(tmp_path):
    with pytest.raises(UserError, match="a map compares several"):
        read(written(tmp_path, {"one.txt": "".join(TEXTS.values())}))
