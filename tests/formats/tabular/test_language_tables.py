"""Long and wide spreadsheets of words, cognate sets and features."""

import pytest

from clansqt.core.errors import UserError
from clansqt.formats.questions import Question
from clansqt.model.recipe import ReadOptions
from clansqt.workflows.opening import make_recipe, source_for
from tests.support.typed_files import ENCODINGS, notes_of, opened, values_of, written

LANGUAGES = ("English", "German", "Dutch", "French")
MEANINGS = ("hand", "water", "two", "dog", "year")
WORDS = (
    ("hand", "water", "two", "dog", "year"),
    ("Hand", "Wasser", "zwei", "Hund", "Jahr"),
    ("hand", "water", "twee", "hond", "jaar"),
    ("main", "eau", "deux", "chien", "année"),
)
SETS = ("11111", "11121", "11121", "22122")
FAMILIES = ("Germanic", "Germanic", "Germanic", "Romance")


def text_of(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def turned(rows):
    return list(zip(*rows, strict=True))


def wide(cells, corner="Language", topics=MEANINGS):
    return [(corner, *topics), *((name, *row) for name, row in zip(LANGUAGES, cells, strict=True))]


def long(header, *tables, topics=MEANINGS):
    rows = [
        (name, topic, *(table[row][column] for table in tables))
        for row, name in enumerate(LANGUAGES)
        for column, topic in enumerate(topics)
    ]
    return [header.split(","), *rows]


def with_column(rows, place, cells):
    return [(*row[:place], cell, *row[place:]) for row, cell in zip(rows, cells, strict=True)]


def source(folder, content, name="data.csv", **choices):
    return source_for(make_recipe(written(folder, name, content), **choices))


def entries(lists, part):
    own = getattr(lists, part)
    return {
        (lists.names[a], lists.meanings[b].lower(), text)
        for a, b, text in zip(own.language, own.meaning, own.texts, strict=True)
    }


ALL_WORDS = set(long("", WORDS)[1:])
LONG = long("Language,Meaning,Word", WORDS)
BY_MEANING = turned(wide(WORDS, "Meaning"))
WORD_TABLES = {
    "wide": text_of(wide(WORDS)),
    "wide without a corner": text_of(wide(WORDS, "")),
    "wide by village": text_of(wide(WORDS, "Village")),
    "wide with codes before the names": text_of(
        with_column(wide(WORDS, "Name"), 0, ("Code", "eng", "deu", "nld", "fra"))
    ),
    "wide by dialect": text_of(with_column(wide(WORDS, "Dialect"), 0, ("Language", *FAMILIES))),
    "wide below numbers": text_of([("", *range(1, 6)), *wide(WORDS)]),
    "wide with totals": text_of(with_column(wide(WORDS), 6, ("Total", 5, 5, 5, 5))),
    "turned below branches": text_of([("", *FAMILIES), *BY_MEANING]),
    "turned above codes": text_of([BY_MEANING[0], ("", "eng", "deu", "nld", "fra"), *BY_MEANING[1:]]),
    "long by dialect": text_of(with_column(long("Dialect,Meaning,Word", WORDS), 0, ("Language", *"G" * 15, *"R" * 5))),
    "long with an empty column": text_of(with_column(LONG, 2, ("IPA", *[""] * 20))),
    "long with CLDF's headings": text_of(long("Language_ID,Parameter_ID,Value", WORDS)),
    "wide by French name": text_of(wide(WORDS, "Nom")),
    "wide from R": text_of(wide(WORDS, ""), "\t")[1:],
    "wide with a family": text_of(with_column(wide(WORDS), 1, ("Family", *FAMILIES))),
    "wide with a family first": text_of(with_column(wide(WORDS), 0, ("Family", *FAMILIES))),
    "wide from pandas": text_of(with_column(wide(WORDS), 0, ("", *range(4)))),
    "wide with a title": "Field notes, 2019\n\n" + text_of(wide(WORDS), ";"),
    "wide with a footnote": text_of(wide(WORDS)) + ",,,,,\nSource: own fieldwork,,,,,\n",
    "wide with a bare footnote": text_of(wide(WORDS)) + "\nSource: own fieldwork\n",
    "wide with the names last": text_of([row[::-1] for row in wide(WORDS)]),
    "turned": text_of(BY_MEANING),
    "turned without a corner": text_of(turned(wide(WORDS, ""))),
    "turned with the glosses second": text_of([(row[1], row[0], *row[2:]) for row in BY_MEANING]),
    "turned with the glosses last": text_of([(*row[1:], row[0]) for row in BY_MEANING]),
    "turned with numbers": text_of(with_column(BY_MEANING, 0, ("No.", *range(1, 6)))),
    "turned with notes": text_of(with_column(BY_MEANING, 5, ("Notes", "", "checked", "", "", ""))),
    "turned with word classes": text_of(with_column(BY_MEANING, 1, ("POS", "noun", "noun", "num", "noun", "noun"))),
    "turned with a row of families": text_of([BY_MEANING[0], ("Family", *FAMILIES), *BY_MEANING[1:]]),
    "turned with sections": text_of([BY_MEANING[0], ("Body parts", *[""] * 4), *BY_MEANING[1:]]),
    "long": text_of(LONG),
    "long in other words": text_of(long(" DOCULECT , gloss ,Transcription", WORDS), ";"),
    "long in German": text_of(long("Sprache,Bedeutung,Wort", WORDS), ";"),
    "long in French": text_of(long("Langue,Sens,Forme", WORDS), ";"),
    "long with wordy headings": text_of(long("Language name,English gloss,Phonetic form", WORDS)),
    "long with each language once": text_of(
        [(row[0] * (at % 5 == 1 or not at), *row[1:]) for at, row in enumerate(LONG)]
    ),
    "wide with a French heading": text_of(with_column(wide(WORDS), 1, ("Famille", *FAMILIES))),
    "wide with collectors": text_of(with_column(wide(WORDS), 1, ("Erhoben von", "Ott", "Ott", "Vos", "Roy"))),
    "turned with notes on one": text_of(with_column(BY_MEANING, 3, ("German notes", *["old"] * 5))),
    "turned with two glosses": text_of(
        with_column(BY_MEANING, 1, ("Spanish gloss", "mano", "agua", "dos", "can", "año"))
    ),
    "long with a title": "Word list, 2019\n" + text_of(LONG),
    "long with empty rows": text_of(LONG).replace("\n", "\n,,\n"),
    "long in another order": text_of([row[::-1] for row in LONG]),
    "long with ids": text_of(with_column(LONG, 0, ("ID", *range(20)))),
    "long with a value column": text_of(long("language,concept,value", WORDS)),
    "long with stray spaces": text_of(LONG).replace("German,two", " German , Two"),
}


@pytest.mark.parametrize("form", WORD_TABLES)
def test_word_tables(tmp_path, form):
    lists = source(tmp_path, WORD_TABLES[form]).reading.content
    assert lists.names == LANGUAGES
    assert entries(lists, "forms") == ALL_WORDS
    if "famil" in form:
        assert [(each.name, *each.texts()) for each in lists.attributes] == [("Family", *FAMILIES)]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("rows", [LONG, BY_MEANING])
def test_encodings_and_line_ends(tmp_path, rows, encoding):
    lists = source(tmp_path, ENCODINGS[encoding](text_of(rows, "\t")), "words.txt").reading.content
    assert entries(lists, "forms") == ALL_WORDS


def test_variants_between_semicolons_in_every_row(tmp_path):
    rows = [BY_MEANING[0], *((*row[:-1], row[-1] + "; x") for row in BY_MEANING[1:])]
    assert entries(source(tmp_path, text_of(rows)).reading.content, "forms") > ALL_WORDS


@pytest.mark.parametrize("label", ["", "dog"])
def test_synonyms_in_a_row_of_their_own(tmp_path, label):
    rows = [*BY_MEANING[:5], (label, "hound", "", "", ""), *BY_MEANING[5:]]
    lists = source(tmp_path, text_of(rows)).reading.content
    assert entries(lists, "forms") == ALL_WORDS | {("English", "dog", "hound")}


def test_a_line_break_in_a_workbook_parts_synonyms_but_not_a_name(tmp_path):
    rows = [
        [{"dog": "dog\nhound", "English": "Old\nEnglish"}.get(cell, cell) for cell in row] for row in wide(WORDS)[1:]
    ]
    lists = source(tmp_path, {"Words": [wide(WORDS)[0], *rows]}, "words.xlsx").reading.content
    assert (lists.names[0], lists.forms.by_meaning(0)[3]) == ("Old English", ["dog", "hound"])


SINGLE_LISTS = {
    name: [("Gloss", "IPA"), *zip(MEANINGS, words, strict=True)] for name, words in zip(LANGUAGES, WORDS, strict=True)
}


def test_a_sheet_for_each_language(tmp_path):
    about = [("Name", "Family"), *zip(LANGUAGES, FAMILIES, strict=True)]
    lists = source(tmp_path, SINGLE_LISTS | {"About": about}, "lists.xlsx").reading.content
    assert entries(lists, "forms") == ALL_WORDS
    assert tuple(lists.attributes[0].texts()) == FAMILIES


def test_a_file_for_each_language(tmp_path):
    lists = SINGLE_LISTS | {"French": [("Sens", "Forme"), *SINGLE_LISTS["French"][1:]]}
    paths = [written(tmp_path, f"{name}.csv", text_of(rows)) for name, rows in lists.items()]
    assert entries(source_for(make_recipe(tmp_path)).reading.content, "forms") == ALL_WORDS
    with pytest.raises(UserError, match="one language's list"):
        source_for(make_recipe(paths[0]))


def test_meanings_in_another_tongue_need_the_orientation(tmp_path):
    text = text_of(turned(wide(WORDS, "", ("Mano", "Agua", "Dos", "Perro", "Año"))))
    with pytest.raises(Question, match="--languages-in"):
        source(tmp_path, text)
    assert source(tmp_path, text, reading=ReadOptions(transposed=True)).reading.content.names == LANGUAGES


def test_meanings_that_sound_like_descriptions_stay_meanings(tmp_path):
    topics = ("hand", "water", "branch", "family", "year")
    assert source(tmp_path, text_of(wide(WORDS, topics=topics))).reading.content.meanings == topics


def beside_their_words(heading):
    rows = BY_MEANING
    for place in range(4, 0, -1):
        rows = with_column(rows, place + 1, (heading, *SETS[place - 1]))
    return rows


@pytest.mark.parametrize(
    "content",
    [
        text_of(wide(SETS)),
        text_of(turned(wide(SETS, "Concept"))),
        text_of(wide([[cell.replace("2", "2?") for cell in row] for row in SETS])),
        text_of(wide(SETS, "Langue", ("main", "eau", "deux", "chien", "année")), ";"),
        text_of(wide([row.translate(str.maketrans("12", "AB")) for row in SETS])),
        text_of(wide([[f"{cell}.0" for cell in row] for row in SETS])),
        text_of(long("language,meaning,cognate class", SETS)),
        text_of(long("Language,Meaning,Form,Cognate_Set", WORDS, SETS)),
        text_of(long("Language,Meaning,Form,Class", WORDS, SETS)),
        text_of(long("Language,Meaning,Value", SETS)),
        text_of(with_column(wide(SETS), 1, ("Family", *FAMILIES))),
        text_of(beside_their_words("cog")),
        text_of(beside_their_words("")),
        {"Cognates": wide([list(map(int, row)) for row in SETS])},
    ],
)
def test_cognate_tables(tmp_path, content):
    document = opened(tmp_path, content, "data.xlsx" if isinstance(content, dict) else "data.csv")
    assert (document.names, document.recipe.measure) == (LANGUAGES, "cognates")
    assert document.pairs.condensed() == pytest.approx([0.2, 0.2, 0.8, 0, 0.6, 0.6])


FEATURES = ("Order", "Tone", "Case", "Gender", "Article")
STATES = (
    ("SVO", "no", "no", "no", "yes"),
    ("V2", "no", "yes", "yes", "yes"),
    ("V2", "no", "no", "yes", "yes"),
    ("SVO", "no", "no", "yes", "?"),
)
CODES = ("F1", "F2", "F3", "F4", "F5")
BITS = ("00001", "10111", "10011", "0001?")


@pytest.mark.parametrize(
    "rows",
    [
        wide(STATES, topics=FEATURES),
        turned(wide(STATES, "Feature", FEATURES)),
        long("Language,Feature,Value", STATES, topics=FEATURES),
        wide(BITS, "", CODES),
        wide(BITS, "name", FEATURES),
        with_column(wide(STATES, "Sprache", ("Folge", "Ton", "Kasus", "Genus", "Artikel")), 1, ("Breite", *[50.5] * 4)),
        with_column(turned(wide(BITS, "Feature", FEATURES)), 1, ("Description", *["Has it any?"] * 5)),
        wide(STATES, "Location", FEATURES),
        turned(wide(BITS, "", CODES)),
        wide([row.translate(str.maketrans("01", "-+")) for row in BITS], topics=CODES),
    ],
)
def test_feature_tables(tmp_path, rows):
    document = opened(tmp_path, text_of(rows))
    assert (document.names, document.recipe.measure) == (LANGUAGES, "features")
    assert document.pairs.condensed() == pytest.approx([0.6, 0.4, 0.25, 0.2, 0.5, 0.25])


def test_a_column_of_yes_and_no_means_features(tmp_path):
    text = "Language,Order,Tone,Case\nA,SOV,yes,none\nB,SVO,no,few\nC,VSO,no,many\nD,OVS,yes,some\n"
    assert opened(tmp_path, text).recipe.measure == "features"


def test_as_many_features_as_languages_are_no_matrix(tmp_path):
    assert opened(tmp_path, text_of(wide([row[:4] for row in BITS], topics=CODES[:4]))).recipe.measure == "features"


def test_a_measure_says_what_a_grid_holds(tmp_path):
    assert opened(tmp_path, text_of(wide(SETS, topics=CODES)), measure="cognates").pairs.value(0, 1) == pytest.approx(
        0.2
    )


def test_unknown_headings_are_asked_about(tmp_path):
    text = text_of(long("Kieli,Merkitys,Sana", WORDS))
    with pytest.raises(Question, match="--role") as caught:
        source(tmp_path, text)
    assert caught.value.preview.header == ("Kieli", "Merkitys", "Sana")
    reading = ReadOptions(roles={"kieli": "language", "Sana": "form"})
    assert entries(source(tmp_path, text, reading=reading).reading.content, "forms") == ALL_WORDS


def test_unused_columns_are_named(tmp_path):
    assert "Orthography" in notes_of(opened(tmp_path, text_of(long("Language,Meaning,IPA,Orthography", WORDS, WORDS))))


def test_namesakes_stay_apart(tmp_path):
    document = opened(tmp_path, text_of(wide(SETS)).replace("Dutch", "German"))
    assert document.names == ("English", "German", "German", "French")
    assert "share" in notes_of(document)


def test_namesakes_in_a_long_table_are_told_apart_by_their_codes(tmp_path):
    codes = [code for code in ("eng", "deu", "nld", "fra") for _ in MEANINGS]
    text = text_of(with_column(long("Language,Meaning,Cognate", SETS), 1, ("ISO", *codes))).replace("Dutch", "German")
    assert opened(tmp_path, text).attribute("ISO").texts() == ["eng", "deu", "nld", "fra"]


def test_two_concepts_with_one_gloss_stay_apart(tmp_path):
    rows = long("Language,Gloss,Cognate", SETS, topics=("hand", "water", "bark", "bark", "year"))
    rows = with_column(rows, 1, ("Concept_ID", *"12345" * 4))
    assert opened(tmp_path, text_of(rows)).pairs.value(0, 1) == pytest.approx(0.2)


def test_meanings_without_judgements_are_named(tmp_path):
    text = text_of(long("Language,Meaning,Form,Cognate", WORDS, [[*row[:4], ""] for row in SETS]))
    assert "1 of the 5 meanings have no judgement" in notes_of(opened(tmp_path, text))


def test_a_name_with_two_whole_lists_is_pointed_out(tmp_path):
    document = opened(tmp_path, text_of(long("Language,Meaning,Cognate", SETS)).replace("French", "German"))
    assert "two lists" in notes_of(document)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (text_of(wide(WORDS)).replace("zwei,", ""), 3, "5 cells"),
        (text_of(wide(WORDS)).replace("zwei", "zwei,zwo"), 3, "7 cells"),
        (text_of(wide(WORDS)).replace("Dutch", ""), 4, "nothing in the column"),
        (text_of(wide(WORDS)).replace("zwei", '"zwei'), 3, "quote"),
        (text_of(LONG).replace("German,two", ",two"), 9, "no language"),
        (text_of(long("Language,Feature,Value", STATES, topics=FEATURES)) + "Dutch,Tone,yes\n", 22, "already"),
    ],
)
def test_faults_are_named_with_their_line(tmp_path, text, line, words):
    with pytest.raises(UserError, match=words) as caught:
        opened(tmp_path, text)
    assert caught.value.line == line


@pytest.mark.parametrize(
    "text",
    [
        "Name,Family,Latitude,Longitude\nDutch,IE,52.1,5.2\nVõro,Uralic,57.8,27\n",
        "gene,t0,t1,t2\na,0.5,1.25,3.5\nb,0.1,0.2,7.5\nc,2.5,1.5,0.3\nd,1.1,1.2,1.3\ne,4.5,4.4,0.2\nf,1,2.5,3\n",
        "ID,Form_ID,Cognateset_ID,Doubt,Method\n1,1-1,7,false,expert\n2,1-2,8,false,expert\n3,2-1,7,true,expert\n",
        text_of([MEANINGS, *WORDS]),
    ],
    ids=["descriptions", "measurements", "database", "no names"],
)
def test_other_tables_are_not_forced_into_a_map(tmp_path, text):
    with pytest.raises(Question):
        opened(tmp_path, text)


def test_a_workbook_with_merged_language_cells(tmp_path):
    from openpyxl import load_workbook

    path = written(tmp_path, "merged.xlsx", {"Words": [["Title"], *LONG]})
    book = load_workbook(path)
    book.active.merge_cells("A1:C1")
    for top in range(3, 23, 5):
        book.active.merge_cells(f"A{top}:A{top + 4}")
    book.save(path)
    assert entries(source_for(make_recipe(path)).reading.content, "forms") == ALL_WORDS


def test_wide_and_long_give_the_same_map(tmp_path):
    assert values_of(opened(tmp_path, text_of(BY_MEANING))) == values_of(opened(tmp_path, text_of(LONG)))
