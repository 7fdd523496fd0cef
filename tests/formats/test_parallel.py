"""Verse files, line-parallel texts and other aligners' links, read through `clansqt align` and as folders."""

from contextlib import suppress
from random import Random

import pytest

from clansqt.cli.main import main
from clansqt.core.errors import UserError
from clansqt.formats.files import gather
from clansqt.formats.parallel.corpus import read_pair
from clansqt.formats.parallel.recognising import format_of
from clansqt.model.tokens import spaced
from clansqt.workflows.aligning import align
from clansqt.workflows.opening import make_recipe, open_recipe
from tests.support.parallel_texts import write_translations

SPANISH = "y dijo dios sea la luz y fué la luz"
ENGLISH = "and god said let there be light and there was light"
HEADING = "# Sentence pair (1) source length 1 target length 1 alignment score : 1e-9"
GIZA = {
    "en-es.A3.final": f"{HEADING}\n{SPANISH}\nNULL ({{ 5 9 }}) and ({{ 1 }}) god ({{ 3 }}) said ({{ 2 }}) let ({{ }}) "
    "there ({ }) be ({ 4 }) light ({ 6 }) and ({ 7 }) there ({ }) was ({ 8 }) light ({ 10 })\n",
    "es-en.A3.final": f"{HEADING}\n{ENGLISH}\nNULL ({{ 5 9 }}) y ({{ 1 }}) dijo ({{ 3 }}) dios ({{ 2 }}) "
    "sea ({ 4 6 }) la ({ }) luz ({ 7 }) y ({ 8 }) fué ({ 10 }) la ({ }) luz ({ 11 })\n",
}
PAPERS_LINKS = "0-0 1-2 2-1 3-3 3-5 5-6 6-7 7-9 9-10"
VERSES = "GEN.1.1 Fué la luz.\nMRK.1.2 Y dijo, “sea”\n"
XML = """<?xml version="1.0" encoding="utf-8"?>\n<cesDoc><cesHeader>No verse</cesHeader><div id="b.GEN">
<seg id="b.GEN.1.1" type="verse">\n  Fu&#233; la\n luz.\n</seg><seg id="b.MAR.1.2" type="verse">Y dijo, “sea”</seg>
</div></cesDoc>"""


def written(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [folder / name for name in files]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't, “GO”—1½!", "dont go1½"),
        ("परमेश्‍वर ने कहा।", "परमेश्वर ने कहा"),
        ("起初，神创造 abc", "起 初 神 创 造 abc"),
        ("ที่นี่", "ที่ นี่"),
        ("Fue\u0301 ሰላም፡ለዓለም", "fué ሰላም ለዓለም"),
    ],
)
def test_what_counts_as_a_word(text, words):
    assert spaced(text).split() == words.split()


@pytest.mark.parametrize(
    "content",
    [
        VERSES,
        VERSES.replace(".1 ", ".1\t").replace(".2 ", ".2\t"),
        VERSES.replace("\n", "\r\n").encode("utf-8-sig"),
        VERSES.replace("\n", "\r").encode("cp1252"),
        VERSES.encode("utf-16"),
        "# a comment\n\n" + VERSES.replace("GEN.1.1", "gen 01:001") + "\n\n",
        'id,text\nGEN.1.1,Fué la luz.\nMRK.1.2,"Y dijo, ""sea"""\n,\n',
        XML,
        VERSES.replace("GEN.1.1", "Genesis 1:1").replace("MRK.1.2", "Mark.1.2"),
        "# language_name: Spanish\n" + VERSES.replace("GEN.1.1 ", "01001001\t").replace("MRK.1.2 ", "41001002\t"),
        VERSES.replace("GEN.1.1 ", "Gen\t1\t1\t").replace("MRK.1.2 ", "Mar\t1\t2\t"),
        'Book,Chapter,Verse,Text\nGenesis,1,1,Fué la luz.\n"Mark","1","2","Y dijo, ""sea"""\n',
        VERSES.replace("GEN.1.1 ", "Gen|1|1|").replace("MRK.1.2 ", "Mark|1|2|"),
    ],
)
def test_verses_are_read_however_they_were_saved(tmp_path, content):
    texts = align(*written(tmp_path, {"a.txt": VERSES, "b.txt": content})).bitext
    assert texts.ids == ["GEN.1.1", "MRK.1.2"]
    assert texts.second == [["fué", "la", "luz"], ["y", "dijo", "sea"]]


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        (VERSES + "GEN.1.1 again\n", 3, "GEN.1.1 is already on line 1"),
        (VERSES + "a wrapped line\nGEN.2.1 more\n", 3, "Keep each verse on one line"),
        (XML[:-5], 7, "XML is damaged"),
        (XML.replace("b.MAR.1.2", "two"), 6, "no id"),
        ("GEN.1.1\tluz\tlight\n", None, "several columns"),
        ("\n", None, "is empty"),
        ("no ids\nat all\n", None, "do not start with verse ids"),
    ],
)
def test_faulty_texts_are_explained_with_their_line(tmp_path, content, line, message):
    with pytest.raises(UserError, match=message) as caught:
        align(*written(tmp_path, {"a.txt": VERSES, "b.txt": content}))
    assert (caught.value.path.name, caught.value.line) == ("b.txt", line)


def test_books_may_be_written_out(tmp_path):
    content = "Génesis 1:1 En el principio\n1 Kings 1:1 Now king David\nSong of Solomon 2:1 I am the rose\n"
    assert align(*written(tmp_path, {"a": content, "b": content})).bitext.ids == ["Génesis.1.1", "1KI.1.1", "SNG.2.1"]


def test_a_book_under_another_name_is_reported(tmp_path):
    written(tmp_path, {"a.txt": VERSES, "b.txt": VERSES.replace("MRK", "Marcos")})
    assert ("MRK in a", "Marcos in b") in [note.items for note in open_recipe(make_recipe([tmp_path])).document.notes]


@pytest.mark.parametrize(
    "row", ["seq{}\t1\t20\tkinase", "Mark,1,{},0.5", "1234567{}\tE. coli", "4000100{}\t40001009\t1e-5"]
)
def test_tables_are_not_taken_for_verses(tmp_path, row):
    [file] = gather(written(tmp_path, {"table.tsv": "\n".join(map(row.format, range(5)))}))
    assert format_of(file) is None


def test_merged_verses_of_the_ebible_corpus_are_skipped(tmp_path):
    files = {"a": "one\ntwo three\n<range>\nfour\n", "b": "uno\ndos\ntres\ncuatro\n"}
    assert align(*written(tmp_path, files)).bitext.ids == ["1", "4"]


def test_line_parallel_texts_are_joined_by_line_and_need_one_length(tmp_path):
    a, b, short = written(tmp_path, {"a": "one\n\nthree\n\n\n", "b": "uno\ndos\ntres", "short": "eins\nzwei\n"})
    assert align(a, b).bitext.ids == ["1", "3"]
    with pytest.raises(UserError, match="“short” has 2 lines, but “a” has 3"):
        align(a, short)


@pytest.mark.parametrize("order", [1, -1])
def test_the_papers_giza_files_give_its_links(tmp_path, order):
    texts = written(tmp_path, {"es.txt": SPANISH, "en.txt": ENGLISH})
    links = written(tmp_path, GIZA)[::order]
    assert main(["align", *map(str, texts), "--links", *map(str, links), "-o", str(tmp_path / "out")]) == 0
    assert (tmp_path / "out").read_text() == f"1 {PAPERS_LINKS}\n"


def test_giza_files_need_no_texts(tmp_path):
    written(tmp_path, GIZA)
    document = open_recipe(make_recipe([tmp_path])).document
    assert (document.names, document.pairs.value(0, 1)) == (("en", "es"), pytest.approx(1 - 6 / 21))


@pytest.mark.parametrize(
    ("name", "content"), [("es-en.links", "GEN.1.3 0-0 3-5\n"), ("en-es.links", "0-0 5-3\n"), ("links", "0-0 3-5")]
)
def test_pharaoh_files_start_with_the_text_that_their_name_does(tmp_path, name, content):
    *texts, links = written(tmp_path, {"es.txt": f"GEN.1.3 {SPANISH}", "en.txt": f"GEN.1.3 {ENGLISH}", name: content})
    assert align(*texts, [links]).links_of(0) == [(0, 0), (3, 5)]


def test_punctuation_that_another_aligner_linked_is_dropped(tmp_path):
    *texts, links = written(tmp_path, {"a": "« yes , sir", "b": "oui , monsieur !", "links": "1-0 2-1 3-2"})
    assert align(*texts, [links]).links_of(0) == [(0, 0), (1, 1)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0-0\n0-3\n", "line 2: The link 0-3 points outside"),
        ("0-0\n", "1 lines of links for 2 verses"),
        ("GEN.1.1 0-0\nREV.1.1 0-0\n", "line 2: The line does not start with the id"),
        (GIZA["en-es.A3.final"][:-4], "line 3: .* cut short"),
        (GIZA["en-es.A3.final"].replace("10", "11"), "line 3: A link points outside"),
    ],
)
def test_faulty_links_are_explained(tmp_path, content, message):
    *texts, links = written(tmp_path, {"a.txt": VERSES, "b.txt": VERSES, "links": content})
    with pytest.raises(UserError, match=message):
        align(*texts, [links])


def test_written_links_stand_in_for_the_aligner(tmp_path):
    first, second = map(str, write_translations(tmp_path, 2))
    assert main(["align", first, second, "-o", str(tmp_path / "text0-text1.links")]) == 0
    assert (tmp_path / "text0-text1.links").read_text().startswith("GEN.1.1 0-1 1-0 2-2")
    document = open_recipe(make_recipe([tmp_path])).document
    assert document.pairs.value(0, 1) == align(first, second).score.edits
    assert "read from files" in document.notes[0].text


def test_the_words_are_written_for_another_aligner_but_never_over_an_input(tmp_path):
    first, second = map(str, written(tmp_path, {"a.txt": VERSES, "b.txt": "MRK.1.2 And he said.\n"}))
    assert main(["align", first, second, "--words", "-o", first]) == 1
    assert main(["align", first, second, "--words", "-o", str(tmp_path / "out")]) == 0
    assert (tmp_path / "out").read_text() == "y dijo sea ||| and he said\n"


def test_mangled_files_give_links_or_a_message(tmp_path):
    random = Random(0)
    pieces = [
        *(each.encode() for each in ("\n", "\r", " ", "-", "9" * 30, "({", "<", "&", "\u2028", "٣")),
        b"\xff",
        b"\0",
    ]
    for _ in range(500):
        links = random.choice([{}, GIZA, {"links": "0-0 1-1\n2-2\n"}, {"links": "GEN.1.1 0-0\nMRK.1.2 2-1\n"}])
        files = {"a.txt": VERSES, "b.txt": random.choice([VERSES, XML])} | links
        content = bytearray(files[name := random.choice(list(files))].encode())
        for _ in range(random.randint(1, 3)):
            start = random.randrange(len(content) + 1)
            content[start : start + random.randrange(4)] = random.choice(pieces)
        first, second, *others = written(tmp_path, files | {name: bytes(content)})
        with suppress(UserError):
            assert 0 <= align(first, second, others).score.bigrams <= 1


def test_published_xml_and_giza_files(data):
    folder = data / "bibles"
    texts = read_pair(*gather([folder / "xml/Gaelic-PART.xml", folder / "English-KJV.txt.xz"]))
    assert "MRK.1.1" in set(texts.verse_ids[0]) & set(texts.verse_ids[1])
    document = open_recipe(make_recipe([folder / "alignments/en-sv.first10.A3.final"])).document
    assert document.names == ("en", "sv") and 0.5 < document.pairs.value(0, 1) < 1
