import os
import subprocess

import numpy as np
import pytest

from clansqt.model.arrays import as_rows
from clansqt.model.forces import Forces
from clansqt.workflows.layout import complete, run_rounds, scattered, start_run
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
from tests.benchmarks.networks import network
from tests.support import force_law
from tests.support.documents import families

UNUSUAL = Forces(3, 4.0, 25.0, 0.3, 2, 2, max_move=0.5, dampening=0.6, cooling=0.9, temperature=0.7)


@pytest.mark.parametrize("forces", [Forces(), UNUSUAL])
def test_rounds_follow_the_definition(forces):
    document = families().changed(forces=forces, rounds_done=100)
    for _ in range(5):
        expected = force_law.classic_round(document)
        document = run_rounds(document, 1)
        np.testing.assert_allclose(document.positions, expected, atol=1e-5)
    assert document.rounds_done == 105
    assert document.forces.temperature == pytest.approx(forces.temperature * forces.cooling**5)


def test_a_round_in_the_far_field_is_within_a_thousandth():
    document = network("families", 2500, 9000).changed(forces=Forces(max_move=1e3))
    expected = force_law.classic_round(document)
    error = run_rounds(document, 1).positions - expected
    assert np.linalg.norm(error) < 1e-3 * np.linalg.norm(expected - document.positions)


def test_cooling_ends_the_run_and_a_restart_warms_it_again():
    document = families().changed(forces=Forces(cooling=0.5))
    run = complete(start_run(document, classic=True))
    assert run.status == "Cooled down at round 17"
    assert scattered(run.applied_to(document)).forces.temperature == 1


def test_no_rounds_change_nothing():
    document = scattered(families())
    after = run_rounds(document, 0)
    assert np.array_equal(after.positions, document.positions)
    assert not after.laid_out


def test_coincident_nodes_part():
    document = families()
    assert len(np.unique(run_rounds(document.moved(np.ones((36, 3))), 20).positions.round(2), axis=0)) == 36


def test_only_the_selection_moves():
    document, movable = families(), as_rows([3, 20])
    run = complete(start_run(document, classic=True, rounds=1, movable=movable))
    expected = document.positions.copy()
    expected[movable] = force_law.classic_round(document)[movable]
    np.testing.assert_allclose(run.applied_to(document).positions, expected, atol=1e-5)


@pytest.mark.skipif(not os.environ.get("CLANSQT_JAVA_CLANS"), reason="CLANSQT_JAVA_CLANS is not set")
@pytest.mark.parametrize("forces", [Forces(), Forces(dims=2), UNUSUAL])
def test_rounds_give_the_positions_of_java_clans(tmp_path, forces):
    document = families().changed(forces=forces)
    save(document, tmp_path / "in.clans")
    flags = [
        "-nographics",
        "t",
        "-pval",
        "-1",
        "-load",
        "in.clans",
        "-dorounds",
        "20",
        "-saveto",
        "out.clans",
    ]
    subprocess.run(["java", "-jar", os.environ["CLANSQT_JAVA_CLANS"], *flags], cwd=tmp_path, check=True)
    theirs, ours = open_document([tmp_path / "out.clans"]), run_rounds(document, 20)
    np.testing.assert_allclose(ours.positions[:, : forces.dims], theirs.positions[:, : forces.dims], atol=2e-3)
