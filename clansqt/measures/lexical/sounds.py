"""Forms in ASJP code, IPA or spelling, as strings with one character a sound."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from anyascii import anyascii

NOTATIONS = {"asjp": "ASJP code", "ipa": "IPA", "spelling": "Spelling"}
ALPHABETS = {"classes": "Five classes", "asjp": "ASJP's 41 sounds", "segments": "Segments as written"}

# After the definitions of ASJP code in Brown, Holman, Wichmann & Velupillai (2008).
_IPA_OF = {
    "i": "iɪyʏɩ", "e": "eø", "E": "æɛœɶ", "3": "ɨɘəǝɜʉɵɞɚɝɿʅıᵻ", "a": "aɐ", "u": "uɯʊɷᵿ", "o": "oɤʌɑɔɒ",
    "p": "pɸƥ", "b": "bβɓʙ", "f": "f", "v": "vʋⱱ", "w": "wʍɥ",
    "m": "mɱ", "4": "", "n": "nɳ", "5": "ɲȵ", "N": "ŋɴ",
    "k": "kƙ", "g": "gɡɠ", "x": "xɣɰɧ", "q": "q", "G": "ɢʛ", "X": "χꭓʁħʕ",
    "8": "θð", "t": "tʈƭ", "d": "dɖɗᶑ", "s": "s", "z": "z", "c": "ʦʣ", "r": "rɾɹɽɻɺʀ", "l": "l",
    "S": "ʃʂɕ", "Z": "ʒʐʑʝ", "C": "ʧʨ", "j": "ʤʥ", "T": "cɟʄȶȡ", "y": "j", "h": "hɦʜʢ", "7": "ʔʡɂ",
    "L": "ʟɭʎɬɮɫłƚȴ", "!": "ʘǀǃǂǁ",
}  # fmt: skip
_ASJP_OF = {letter: sound for sound, letters in _IPA_OF.items() for letter in letters}
_AFFRICATES = {"ts": "c", "dz": "c", "tS": "C", "dZ": "j"}
_CLASSES = {"V": "ieE3auo", "P": "pbfvw", "N": "m4n5N", "K": "kgxqGX"}
_CLASS_OF = dict.fromkeys(_IPA_OF, "T") | {sound: name for name, of in _CLASSES.items() for sound in of}
_VOWELS = "".join(_IPA_OF[sound] for sound in _CLASSES["V"])

_TIE = "\u0361"
_MARKS = "\u02b0-\u02ff\u0300-\u036f\u1ab0-\u1aff\u1d2c-\u1d6a\u1d9b-\u1dffⁿ"
_SILENT = "-‐‑–—=+_#.,;:·'’‘`´\"“”*~()[]/<>|‿ˈˌ˥˦˧˨˩⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆₇₈₉↗↘ꜛꜜ\u200b\u200c\u200d\u200e\u200f"
_WITHOUT_TONES = dict.fromkeys(map(ord, "\u0300\u0301\u0302\u0304\u030b\u030c\u030f"))
# What transliteration writes with several letters is one sound in the script.
_ROMANISED = {
    "shch": "ɕ", "sh": "ʃ", "zh": "ʒ", "ch": "ʧ", "kh": "x", "gh": "ɣ", "ph": "ɸ", "th": "θ", "dh": "d",
    "bh": "b", "jh": "ʤ", "ng": "ŋ", "ts": "ʦ", "dz": "ʣ", "j": "ʤ", "y": "j",
}  # fmt: skip
# Where dropping the diacritic or transliterating would give another sound than the usual one.
_OWN_LETTERS = {
    "š": "ʃ", "ş": "ʃ", "ș": "ʃ", "ś": "ɕ", "ž": "ʒ", "ż": "ʒ", "ź": "ʑ", "č": "ʧ", "ć": "ʨ", "ǰ": "ʤ", "ǯ": "ʤ",
    "ț": "ʦ", "ñ": "ɲ", "ň": "ɲ", "ń": "ɲ", "ṅ": "ŋ", "ß": "s", "ʻ": "ʔ", "ꞌ": "ʔ", "ʾ": "ʔ", "ʿ": "ʕ", "\u035c": _TIE,
    "ы": "ɨ", "ј": "j", "љ": "ʎ", "њ": "ɲ", "ђ": "ʥ", "ћ": "ʨ", "џ": "ʤ", "ѓ": "ɟ", "ќ": "c", "ў": "w",
    "υ": "y", "ύ": "y", "ϋ": "y", "γ": "ɣ", "δ": "ð", "ا": "a",
}  # fmt: skip

_LETTER = f"[{''.join(_ASJP_OF)}]"
_ASJP_SOUND = f"[{''.join(_IPA_OF)}]"
_ASJP_MODIFIERS = '~$*"'


@dataclass(frozen=True)
class Transcription:
    words: list[str]
    unmapped: tuple[str, ...]
    """The symbols that were dropped although they are no known modifier or punctuation."""


def guessed_notation(forms: Sequence[str]) -> str:
    """By a sample of the forms. Plain lower-case letters count as spelling."""
    sample = forms[:: len(forms) // 5000 + 1]

    def share(pattern: str) -> float:
        return sum(map(bool, map(re.compile(pattern).search, sample))) / max(len(sample), 1)

    fits_asjp = share(f"^(?:{_ASJP_SOUND}|[{_ASJP_MODIFIERS} -])*$") >= 0.95
    if fits_asjp and share(r"[34578~$]|\S[ESZCTNXLG]") >= 0.01:
        return "asjp"
    return "ipa" if share("[\u0250-\u02b8ˈː\u0361ŋ]") >= 0.05 else "spelling"


def transcribed(forms: Sequence[str], notation: str, alphabet: str) -> Transcription:
    if not forms:
        return Transcription([], ())
    text = "\0".join([form.replace("\0", "") for form in forms])
    text, unmapped = _from_asjp(text, alphabet) if notation == "asjp" else _from_letters(text, notation, alphabet)
    if alphabet == "classes":
        text = text.translate(str.maketrans(_CLASS_OF))
    return Transcription(text.split("\0"), tuple(sorted(unmapped)))


def _from_asjp(text: str, alphabet: str) -> tuple[str, set[str]]:
    others = set(text) - {*_IPA_OF, "\0"}
    unmapped = {sign for sign in others if not sign.isspace() and sign not in _ASJP_MODIFIERS + "-%"}
    if alphabet != "segments":
        return text.translate(dict.fromkeys(map(ord, others))), unmapped
    text = text.translate(dict.fromkeys(map(ord, others - set(_ASJP_MODIFIERS))))
    sound = f'(?:{_ASJP_SOUND}[*"]*)'
    return _numbered(re.findall(rf'\0|(?:{sound}{{3}}\$|{sound}{{2}}~|{sound})[*"]*', text)), unmapped


def _from_letters(text: str, notation: str, alphabet: str) -> tuple[str, set[str]]:
    text = unicodedata.normalize("NFC", text.lower())
    letters = {sign: _as_ipa(sign) for sign in set(text) - {"\0"}}
    unmapped = {sign for sign, ipa in letters.items() if ipa is None}
    text = text.translate(str.maketrans(letters))
    if notation == "spelling":
        text = re.sub(f"y(?=[{_VOWELS}])", "j", text)
    segments = re.findall(f"\0|{_LETTER}[{_MARKS}]*?(?:{_TIE}{_LETTER}[{_MARKS}]*?)*(?![{_MARKS}])", text)
    if alphabet != "segments":
        return "".join(map(cache(_asjp_sound), segments)), unmapped
    if notation == "ipa":
        segments = [each.translate(_WITHOUT_TONES) if each[0] in _VOWELS else each for each in segments]
    return _numbered(segments), unmapped


def _as_ipa(sign: str) -> str | None:
    """Known letters and their marks; None if the sign is not understood."""
    if sign in _OWN_LETTERS:
        return _OWN_LETTERS[sign]
    if sign.isspace() or sign in _SILENT:
        return ""
    parts = unicodedata.normalize("NFD", sign)
    if parts[0] in _ASJP_OF or re.match(f"[{_MARKS}]", sign):
        return parts
    if unicodedata.category(sign)[0] not in "LM":
        return None
    romanised = anyascii(sign).lower()
    if not romanised and sign.isalpha() and unicodedata.category(sign) != "Lm":
        return None
    return re.sub("|".join(_ROMANISED), lambda found: _ROMANISED[found[0]], re.sub("[^a-z]", "", romanised))


def _asjp_sound(segment: str) -> str:
    sounds = "".join(_ASJP_OF.get(letter, "") for letter in segment)
    return _AFFRICATES.get(sounds, sounds[:1]) or segment


def _numbered(segments: list[str]) -> str:
    """Each distinct segment as a character of its own."""
    signs = {segment: chr(0x10000 + number) for number, segment in enumerate(dict.fromkeys(segments))}
    return "".join(map((signs | {"\0": "\0"}).__getitem__, segments))
