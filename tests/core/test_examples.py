import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from clansqt.core.examples import examples
from clansqt.workflows.opening import make_recipe, open_document, open_recipe


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.path.stem)
def test_an_example_opens_whole_settled_grouped_and_credited(example):
    opened = open_recipe(make_recipe(example.path))
    document = opened.document
    assert not opened.remarks
    assert document.laid_out
    assert len(document.groups.groups) > 2
    assert document.recipe is None
    assert example.credit in [note.text for note in document.notes]
    assert example.picture.read_bytes().startswith(b"\x89PNG")


def test_the_examples_are_what_their_script_makes(data, tmp_path):
    script = Path(__file__).parents[2] / "packaging" / "build_examples.py"
    subprocess.run([sys.executable, script, data, "--into", tmp_path], check=True)
    for example in examples():
        shipped, rebuilt = open_document(example.path), open_document(tmp_path / example.path.name)
        assert shipped.names == rebuilt.names
        np.testing.assert_allclose(shipped.pairs.condensed(), rebuilt.pairs.condensed())
