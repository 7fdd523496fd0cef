import numpy as np
import pytest

from clansqt.cli.main import main
from clansqt.model.edges import EdgeRule
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
from tests.support import force_law
from tests.support.documents import families


@pytest.fixture
def lay_out(tmp_path):
    source, target = tmp_path / "in.clans", tmp_path / "out.clans"
    save(families().changed(rule=EdgeRule(strongest=4), rounds_done=5), source)

    def run(*flags):
        return None if main(["layout", str(source), "-o", str(target), *flags]) else open_document([target])

    return run


def test_the_saved_map_is_settled_under_the_flags(lay_out):
    saved = lay_out("--dims", "2", "--cutoff", "1e-30", "--repfactor", "3", "--attvalpow", "2")
    assert saved.rule == EdgeRule(cutoff=1e-30)
    assert (saved.forces.repulsion, saved.forces.attraction_exponent) == (3, 2)
    assert not saved.positions[:, 2].any()
    assert force_law.imbalance(saved) <= 0.01
    assert len(saved.groups.groups) == 3


def test_the_seed_decides_the_map(lay_out):
    first, again, other = (lay_out("--seed", seed).positions for seed in ("0", "0", "1"))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other, atol=0.1)


def test_rounds_are_counted_from_the_file_or_the_restart(lay_out):
    assert lay_out("--rounds", "7").rounds_done == 12
    restarted = lay_out("--rounds", "2", "--seed", "1", "--cooling", "0.5", "--currcool", "0.8")
    assert (restarted.rounds_done, restarted.forces.temperature) == (2, 0.2)


def test_stability_is_saved(lay_out):
    saved = lay_out("--stability", "2")
    assert saved.attribute(saved.style.colour_by).values.mean() > 0.5


def test_a_map_that_cannot_balance_is_saved_with_a_message(lay_out, capsys):
    assert lay_out("--attfactor", "0", "--minattract", "0")
    assert "do not balance" in capsys.readouterr().err


@pytest.mark.parametrize(
    "flags", ["--seed=-1", "--rounds=-1", "--repfactor=nan", "--cutoff=inf", "--attvalpow=9", "--stability=0"]
)
def test_bad_values_get_a_message_and_no_file(lay_out, flags, capsys, tmp_path):
    assert lay_out(flags) is None
    assert "must be" in capsys.readouterr().err
    assert not (tmp_path / "out.clans").exists()
