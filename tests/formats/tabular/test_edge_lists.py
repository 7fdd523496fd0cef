import pytest

from clansqt.core.errors import UserError
from clansqt.formats.questions import Question
from clansqt.model.pairs import Kind
from clansqt.model.recipe import ReadOptions
from tests.support.typed_files import ENCODINGS, notes_of, opened, values_of

VALUES = {("NA", "Võro"): 0.25, ("Dutch", "Võro"): 0.5, ("Dutch", "NA"): 0.75}
BODY = "Võro,NA,0.25\nVõro,Dutch,0.5\nNA,Dutch,0.75\n"
CLEAN = "source,target,distance\n" + BODY
GERMAN = CLEAN.replace(",", ";").replace(".", ",")

NAMED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "blanks": CLEAN.replace(",", "   "),
    "decimal commas": GERMAN,
    "blanks and decimal commas": GERMAN.replace(";", " "),
    "quoted decimal commas": 'a,b,distance\nVõro,NA,"0,25"\nVõro,Dutch,"0,5"\nNA,Dutch,"0,75"\n',
    "own headings": " Language A , LANGUAGE B , Lexical Distance \n" + BODY,
    "unit in the heading": "x,y,Distance (LDN)\n" + BODY,
    "commented header": "#" + CLEAN,
    "title": "Distances, 2019\n\n" + CLEAN,
    "padded title": "Distances,,\n,,\n" + CLEAN,
    "comments": "# one\n#two\n" + CLEAN.replace("\nNA", "\n#three\nNA"),
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "footnote": CLEAN + "\nSource: own fieldwork\n",
    "empty column on the left": "," + CLEAN.replace("\n", "\n,"),
    "empty column on the right": CLEAN.replace("\n", ",\n"),
    "R": '"","Var1","Var2","dist"\n"1","Võro","NA",0.25\n"2","Võro","Dutch",0.5\n"3","NA","Dutch",0.75\n',
    "R write.table": '"Var1" "Var2" "dist"\n"1" "Võro" "NA" 0.25\n"2" "Võro" "Dutch" 0.5\n"3" "NA" "Dutch" 0.75\n',
    "pandas": ",a,b,distance\n0,Võro,NA,0.25\n1,Võro,Dutch,0.5\n2,NA,Dutch,0.75\n",
    "Gephi": "Source,Target,Type,Id,Distance\nVõro,NA,U,0,0.25\nVõro,Dutch,U,1,0.5\nNA,Dutch,U,2,0.75\n",
    "a column about each item": "x,fam,y,fam,distance\nVõro,U,NA,I,0.25\nVõro,U,Dutch,G,0.5\nNA,I,Dutch,G,0.75\n",
    "Mash": (BODY + "Võro,Võro,0\nNA,NA,0\nDutch,Dutch,0\n").replace(",", "\t").replace("\n", "\t1e-9\t456/1000\n"),
    "value first": "distance,from,to\n0.25,Võro,NA\n0.5,Võro,Dutch\n0.75,NA,Dutch\n",
    "percentages": "a,b,distance\nVõro,NA,25%\nVõro,Dutch,50%\nNA,Dutch,75%\n",
    "melted matrix": "Var1,Var2,value\n" + BODY + "Võro,Võro,0\nNA,NA,0\nDutch,Dutch,0\nNA,Võro,0.25\n",
    "two files joined": CLEAN.replace("\nNA", "\nsource,target,distance\nNA"),
}
UNNAMED = {
    "bare": BODY,
    "blanks": BODY.replace(",", " "),
    "weight": "from,to,weight\n" + BODY,
    "score": "id1,id2,score\n" + BODY,
    "title": "My own distances\n" + BODY,
}


@pytest.mark.parametrize("form", NAMED)
def test_forms_that_say_what_the_values_are(tmp_path, form):
    document = opened(tmp_path, NAMED[form])
    assert (document.pairs.kind, values_of(document)) == (Kind.DISTANCE, VALUES)
    assert document.size == 3


@pytest.mark.parametrize("form", UNNAMED)
def test_otherwise_the_user_is_asked(tmp_path, form):
    with pytest.raises(Question, match="--values"):
        opened(tmp_path, UNNAMED[form])
    document = opened(tmp_path, UNNAMED[form], values="similarity")
    assert (document.pairs.kind, values_of(document)) == (Kind.SIMILARITY, VALUES)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encodings_and_line_ends(tmp_path, encoding):
    assert values_of(opened(tmp_path, ENCODINGS[encoding]("Title\n\n" + GERMAN))) == VALUES


def test_a_workbook(tmp_path):
    rows = [["Pairs"], [], ["A", "B", "Distance"], *([*pair, value] for pair, value in VALUES.items())]
    assert values_of(opened(tmp_path, {"Pairs": rows}, "pairs.xlsx")) == VALUES


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("Similarity", Kind.SIMILARITY),
        ("cosine_similarity", Kind.SIMILARITY),
        ("% identity", Kind.SIMILARITY),
        ("dissimilarity", Kind.DISTANCE),
        ("E-value", Kind.EVALUE),
        ("bitscore", Kind.SCORE),
    ],
)
def test_headings(tmp_path, heading, kind):
    assert opened(tmp_path, f"source,target,{heading}\n{BODY}").pairs.kind is kind


@pytest.mark.parametrize("heading", ["1-distance", "inverse distance", "-log10(evalue)", "1 - similarity", "neg_dist"])
def test_transformed_values_are_asked_about(tmp_path, heading):
    with pytest.raises(Question, match="--values"):
        opened(tmp_path, f"source,target,{heading}\n{BODY}")


def test_numbered_nodes(tmp_path):
    document = opened(tmp_path, "0 1 0.5\n0 2 0.25\n1 2 0.125\n", values="similarity")
    assert values_of(document) == {("0", "1"): 0.5, ("0", "2"): 0.25, ("1", "2"): 0.125}


def test_names_with_spaces_commas_and_hashes(tmp_path):
    text = 'a,b,distance\n"Greek, Ancient",Old Norse,1\n#5,"say ""x""",2\n'
    assert opened(tmp_path, text).names == ("Greek, Ancient", "Old Norse", "#5", 'say "x"')


def test_links_without_values_attract_equally(tmp_path):
    document = opened(tmp_path, "a b\nb c\nc a\n", "links.txt")
    assert (document.pairs.kind, document.pairs.merged.tolist()) == (Kind.ATTRACTION, [1, 1, 1])


def test_the_list_of_java_clans(tmp_path):
    document = opened(tmp_path, "// a comment\na b 0.5\nb c\nc a 2\nc d 0.25\n", "net.txt")
    assert document.pairs.kind is Kind.ATTRACTION
    assert values_of(document) == {("a", "b"): 0.5, ("b", "c"): 1, ("a", "c"): 2, ("c", "d"): 0.25}


@pytest.mark.parametrize(("mark", "kind"), [("score", Kind.ATTRACTION), ("att", Kind.ATTRACTION), ("hsp", Kind.EVALUE)])
def test_the_list_of_clans_2(tmp_path, mark, kind):
    text = "ID_1\tID_2\tSimilarity_score\tType_of_score\n" + BODY.replace(",", "\t").replace("\n", f"\t{mark}\n")
    document = opened(tmp_path, text, "network.txt")
    assert (document.pairs.kind, values_of(document)) == (kind, VALUES)


def test_clans_2_heads_evalues_as_similarity_scores(tmp_path):
    with pytest.raises(Question, match="--values"):
        opened(tmp_path, "ID_1\tID_2\tSimilarity_score\na\tb\t1e-30\nb\tc\t0.1\n")


def test_repeats_and_gaps_are_pointed_out(tmp_path):
    document = opened(tmp_path, CLEAN + "NA,Võro,0.75\nDutch,Manx,NA\n")
    assert values_of(document) == VALUES | {("NA", "Võro"): 0.5}
    assert "Manx" in document.names
    assert "direction, in 1 row" in notes_of(document)
    assert "1 row without a value" in notes_of(document)


def test_names_that_differ_only_in_case_are_pointed_out(tmp_path):
    assert "dutch" in notes_of(opened(tmp_path, CLEAN + "dutch,Manx,0.5\n"))


def test_of_two_value_columns_the_one_used_is_named_and_can_be_changed(tmp_path):
    text = "a,b,distance,similarity\nx,y,1,9\nx,z,2,8\ny,z,3,7\n"
    assert "“distance”" in notes_of(opened(tmp_path, text))
    pairs = opened(tmp_path, text, reading=ReadOptions(roles={"Similarity": "value"})).pairs
    assert (pairs.kind, pairs.merged.tolist()) == (Kind.SIMILARITY, [9, 8, 7])


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (CLEAN.replace("0.5", "far"), 3, "“far”"),
        (BODY.replace("0.5", "far"), 2, "“far”"),
        (BODY.replace("0.25", "O.25"), 1, "“O.25”"),
        (CLEAN.replace("Dutch,0.5", "0.5"), 3, "ragged"),
        (CLEAN.replace("0.5", "0,5"), 3, "ragged"),
        (CLEAN + "Manx,Dutch", 5, "ragged"),
        (CLEAN + "Man", 5, "ragged"),
        (CLEAN.replace("\nNA", "\n"), 4, "names"),
        ("source,target,distance\n", 1, "no pairs"),
    ],
)
def test_faults_are_named_with_their_line(tmp_path, text, line, words):
    with pytest.raises(UserError, match=words) as caught:
        opened(tmp_path, text, values="distance")
    assert caught.value.line == line


def test_negative_evalues_are_refused(tmp_path):
    with pytest.raises(UserError, match="cannot be negative"):
        opened(tmp_path, BODY.replace("0.5", "-30"), values="evalue")
