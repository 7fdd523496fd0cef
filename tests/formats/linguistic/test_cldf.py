import json
import shutil

import pytest

from clansqt.core.errors import UserError
from clansqt.workflows.opening import open_document
from tests.formats.linguistic.samples import CLDF_FEATURES, CLDF_WORDS, cells, columns, read, written


def edited(files, name, old, new):
    assert old in files[name]
    return files | {name: files[name].replace(old, new)}


def test_a_word_list(tmp_path):
    reading = read(written(tmp_path, CLDF_WORDS))
    lists = reading.content
    assert cells(lists, lists.forms) == {
        "German": {"tongue": ["t͡sʊŋə"], "dog": ["hʊnt"]},
        "French": {"tongue": ["lɑ̃ɡ"], "dog": ["ʃjɛ̃"]},
        "eu": {"tongue": ["mihi"]},
    }
    assert cells(lists, lists.judgements) == {
        "German": {"tongue": ["x"]},
        "French": {"tongue": ["x"]},
        "eu": {"tongue": [""]},
    }
    assert columns(lists)["Clade 2"] == ["West (Germanic)", "Italic", ""]
    assert columns(lists)["Latitude"] == ["52", "48", ""]
    assert "the 1 without any as their Form" in reading.notes[0].text


def test_the_metadata_file_or_a_repository_opens_the_same(tmp_path):
    folder = tmp_path / "repository" / "cldf"
    folder.mkdir(parents=True)
    (folder.parent / "raw.csv").write_text("a,b\n1,2\n")
    expected = read(written(folder, CLDF_WORDS)).content
    archive = shutil.make_archive(tmp_path / "data", "zip", tmp_path, "repository")
    for path in (folder / "cldf-metadata.json", folder.parent, archive):
        lists = read(path).content
        assert cells(lists, lists.judgements) == cells(expected, expected.judgements)


def test_schemas_in_their_own_files_and_tables_without_headers(tmp_path):
    expected = read(written(tmp_path, CLDF_WORDS)).content
    metadata = json.loads(CLDF_WORDS["cldf-metadata.json"])
    forms, _, _, cognates = metadata["tables"]
    files = {"schema.json": json.dumps(forms["tableSchema"]), "cognates.csv": "1;a;x\n2;b;x\n"}
    forms["tableSchema"] = "schema.json"
    cognates["dialect"] = {"header": False, "delimiter": ";"}
    cognates["tableSchema"]["columns"] = [{"name": name} for name in ("ID", "Form_ID", "Cognateset_ID")]
    lists = read(written(tmp_path, files | {"cldf-metadata.json": json.dumps(metadata)})).content
    assert cells(lists, lists.judgements) == cells(expected, expected.judgements)


def test_forms_without_metadata(tmp_path):
    forms = "ID,Language_ID,Parameter_ID,Form,Loan\n1,de,dog,Hund,false\n2,en,dog,dog (n.),true\n"
    lists = read(written(tmp_path, {"forms.csv": forms})).content
    assert cells(lists, lists.forms) == {"de": {"dog": ["Hund"]}, "en": {"dog": ["dog"]}}
    assert lists.forms.loan.tolist() == [False, True]
    assert lists.measures[0] == "words"


def test_structure_data(tmp_path):
    reading = read(written(tmp_path, CLDF_FEATURES))
    described = columns(reading.content)
    assert described["83A: Object and verb"] == ["OV + VO", "VO", "OV"]
    assert described["85A: Adpositions"] == ["Pre", "Pre", ""]
    assert reading.content.measures[0] == "features"
    assert "several values" in reading.notes[0].text


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "message"),
    [
        ("words.csv", "b,fr", "b,xx", 3, "“xx” is no ID in languages.csv"),
        ("cognates.csv", "2,b", "2,z", 3, "“z” is no ID in words.csv"),
        ("languages.csv", "eu,", "de,", 4, "“de” is used twice"),
        ("words.csv", "Language_ID", "Sprache", None, "languageReference"),
        ("cldf-metadata.json", '"tables":', '"tables"', 3, "not valid JSON"),
        ("cldf-metadata.json", "words.csv", "gone.csv", None, "“gone.csv” is missing"),
        ("cldf-metadata.json", "words.csv", "../words.csv", None, "outside this folder"),
    ],
)
def test_errors_name_the_file_and_line(tmp_path, name, old, new, line, message):
    written(tmp_path, edited(CLDF_WORDS, name, old, new))
    with pytest.raises(UserError, match=message) as caught:
        read(tmp_path / "cldf-metadata.json")
    assert (caught.value.path.name, caught.value.line) == (name, line)


def test_asjp_in_cldf_is_read_like_its_other_editions(tmp_path):
    files = edited(CLDF_WORDS, "cldf-metadata.json", '"tables"', '"rdf:ID": "asjp", "tables"') | {
        "languages.csv": "ID,Name,classification_wals\nen,ENGLISH,IE.GERMANIC\nkl,KLINGON,Oth.FAKE\n",
        "words.csv": "ID,Language_ID,Parameter_ID,Wort,Segments\na,en,4,8is,θ i s\nb,en,1,Ei,ɛ i\nc,kl,1,jix,dʒ i x\n",
        "cognates.csv": "ID,Form_ID,Cognateset_ID\n",
    }
    lists = read(written(tmp_path, files)).content
    assert cells(lists, lists.forms) == {"ENGLISH": {"I": ["Ei"]}, "KLINGON": {"I": ["jix"]}}
    assert (len(lists.meanings), lists.notation) == (40, "asjp")
    assert columns(lists)["Genus"] == ["GERMANIC", "FAKE"]
    assert columns(lists)["kind"] == ["attested", "invented"]


@pytest.mark.parametrize(("name", "columns"), [("values.csv", "Value"), ("forms.csv", "Form,Cognateset_ID")])
def test_a_small_file_that_describes_a_huge_table_is_refused(tmp_path, name, columns):
    rows = "".join(f"{row},L{row},P{row}{',x' * len(columns.split(','))}\n" for row in range(15_000))
    with pytest.raises(UserError, match=r"15,000 items × 15,000 .* limit"):
        open_document(written(tmp_path, {name: f"ID,Language_ID,Parameter_ID,{columns}\n{rows}"}))
