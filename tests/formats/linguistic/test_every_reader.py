"""What holds for each linguistic format."""

import random

import pytest

from clansqt.core.errors import UserError
from clansqt.workflows.opening import make_recipe, source_for
from tests.formats.linguistic.samples import SAMPLES, columns, read, written
from tests.measures.making import compared

pytestmark = pytest.mark.parametrize("name", SAMPLES)
_PIECES = [
    "",
    "\n",
    "\t",
    ",",
    ";",
    '"',
    "'",
    "{",
    "}",
    "[",
    "(",
    "/",
    "%",
    "#",
    "-",
    "0",
    "9" * 12,
    "\0",
    "ʃ",
    "😀",
    "²",
]


def outcome(path):
    dataset = read(path).content
    options = {"coverage": 0} if dataset.measures[0] == "words" else {}
    return dataset.names, columns(dataset), repr(compared(dataset.measures[0], dataset, **options))


def test_it_is_recognised(tmp_path, name):
    assert source_for(make_recipe(written(tmp_path, SAMPLES[name]))).found.reader.name == name.split()[0]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_encoding_and_line_ends_do_not_matter(tmp_path, name, encoding, newline):
    expected = outcome(written(tmp_path, SAMPLES[name]))
    assert outcome(written(tmp_path, SAMPLES[name], encoding, newline)) == expected


def damaged(text, chance):
    for _ in range(chance.randint(1, 3)):
        start, other = (chance.randrange(len(text) + 1) for _ in range(2))
        piece = chance.choice([*_PIECES, text[other : other + 30]])
        text = text[:start] + piece + text[start + chance.choice([0, 0, 1, 1, 5, 40, 1000]) :]
    return text


def test_damage_gives_values_or_a_clear_error(tmp_path, name, rounds=60):
    chance, files, refused = random.Random(0), SAMPLES[name], 0
    for _ in range(rounds):
        target = chance.choice(list(files))
        recipe = make_recipe(written(tmp_path, files | {target: damaged(files[target], chance)}))
        try:
            dataset = source_for(recipe).reading.content
            for measure in getattr(dataset, "measures", ())[:2]:
                options = {"coverage": 0} if measure in ("words", "ldn") else {}
                rows, values, _ = compared(measure, dataset, **options)
                assert len(values) == len(rows) * (len(rows) - 1) // 2
                assert not any(value < 0 for value in values)
        except UserError:
            refused += 1
    assert refused < rounds
