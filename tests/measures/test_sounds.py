import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clansqt.measures.lexical.sounds import ALPHABETS, NOTATIONS, guessed_notation, transcribed


def spoken(form, notation, alphabet="asjp"):
    transcription = transcribed([form], notation, alphabet)
    assert not transcription.unmapped
    return transcription.words[0]


def test_the_five_classes_of_asjp_code():
    classes = spoken("ieE3auo pbfvw m4n5N kgxqGX 8tdszcrlSZCjTyh7L!", "asjp", "classes")
    assert classes == "V" * 7 + "P" * 5 + "N" * 5 + "K" * 6 + "T" * 18


def test_modifiers_and_spaces_of_asjp_code_are_no_sounds():
    assert spoken('kh~a* t"ndy$', "asjp") == "khatndy"
    assert len(spoken('kh~a* t"ndy$', "asjp", "segments")) == 4


@pytest.mark.parametrize(
    ("ipa", "asjp"),
    [
        ("ˈt͡ʃaɪ̯ld", "Caild"),
        ("t͜ʃa", "Ca"),
        ("ʧa", "Ca"),
        ("tʃa", "tSa"),
        ("t͡sʰʊŋə", "cuN3"),
        ("k͡pa", "ka"),
        ("[d͡ʒɛ̃ː.ɲǿ]", "jE5e"),
        ("ma˨˩˦", "ma"),
        ("ʂweɪ²¹⁴", "Swei"),
        ("ⁿdʷɔʔ", "do7"),
        ("ɡɣχʁ", "gxXX"),
        ("jyθ", "yi8"),
        ("kʼa:t", "kat"),
        ("ǃõ", "!o"),
        ("*h₂stḗr", "hster"),
    ],
)
def test_ipa(ipa, asjp):
    assert spoken(ipa, "ipa") == asjp
    assert spoken(unicodedata.normalize("NFD", ipa), "ipa") == asjp
    assert spoken(ipa, "ipa", "classes") == spoken(asjp, "asjp", "classes")


@pytest.mark.parametrize(
    ("spelling", "asjp"),
    [
        ("Hund", "hund"),
        ("Fuß", "fus"),
        ("l’œil", "lEil"),
        ("año", "a5o"),
        ("žena", "Zena"),
        ("yes my", "yesmi"),
        ("nước", "nuoT"),
        ("þrír", "8rir"),
        ("ʻelua", "7elua"),
        ("язык", "yaz3k"),
        ("ЖЕНА", "Zena"),
        ("νύχτα", "niXta"),
        ("წყალი", "cqali"),
        ("みず", "mizu"),
        ("물", "mul"),
        ("水", "Sui"),
        ("पानी", "pani"),
    ],
)
def test_spelling_and_other_scripts(spelling, asjp):
    assert spoken(spelling, "spelling") == asjp


def test_segments_keep_length_and_aspiration_but_not_tone_or_stress():
    words = transcribed(["tʰaː", "taː", "tʰa", "ˈtʰáː"], "ipa", "segments").words
    assert {len(word) for word in words} == {2}
    assert len(set(words[:3])) == 3
    assert words[3] == words[0]


@pytest.mark.parametrize(("notation", "unmapped"), [("ipa", ("2", "@")), ("asjp", ("2", "@", "ə"))])
def test_symbols_without_a_sound_are_listed(notation, unmapped):
    assert transcribed(["p@t2", "kə"], notation, "classes").unmapped == unmapped


@pytest.mark.parametrize(
    ("forms", "notation"),
    [
        (["Ei", "yu", "fiS", "t3N"], "asjp"),
        (["aɪ", "juː", "fɪʃ"], "ipa"),
        (["ich", "du", "Fisch", "Zunge"], "spelling"),
        (["ALL", "ASHES"], "spelling"),
        (["вода", "рыба"], "spelling"),
    ],
)
def test_the_notation_is_told_by_its_look(forms, notation):
    assert guessed_notation(forms) == notation


@settings(max_examples=150)
@given(st.lists(st.text(max_size=8), max_size=5), st.sampled_from(list(NOTATIONS)), st.sampled_from(list(ALPHABETS)))
def test_any_text_gives_one_word_a_form(forms, notation, alphabet):
    words = transcribed(forms, notation, alphabet).words
    assert len(words) == len(forms)
    assert alphabet != "classes" or set("".join(words)) <= set("VPNKT")
