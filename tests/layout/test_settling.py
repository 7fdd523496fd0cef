import itertools

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.core.progress import Cancelled, watched
from clansqt.layout import arrangement, repulsion, settling
from clansqt.model.arrays import as_rows
from clansqt.model.document import Document
from clansqt.model.edges import EdgeRule
from clansqt.model.forces import Forces
from clansqt.model.pairs import Kind
from clansqt.model.scope import Scope
from clansqt.workflows.layout import complete, scattered, settle, start_run, with_layout
from clansqt.workflows.opening import open_document
from tests.benchmarks.networks import SHAPES, network
from tests.support import force_law
from tests.support.documents import families, pair_list


def assert_settles(document, rows=slice(None)):
    run = complete(start_run(document))
    settled = run.applied_to(document)
    assert run.balanced and run.status == "Settled"
    assert force_law.imbalance(settled, rows) <= 0.01
    return settled


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_settles_in_the_far_field(shape, dims):
    settled = assert_settles(network(shape, 2100, 8000, dims=dims))
    assert settled.laid_out and settled.positions[:, 2].any() == (dims == 3)


def test_a_large_map_is_renumbered_without_mixing_up_its_nodes():
    document = network("families", 30_000, 150_000, dims=2)
    rows = np.arange(0, 30_000, 100)
    settled = assert_settles(document, rows)
    assert force_law.purity(settled.positions, document.attribute("Family").values) > 0.95
    assert complete(start_run(settled)).steps < 10


@pytest.mark.parametrize(("pull", "push"), [(0, 1), (1, 0), (1, 2), (2, 1), (2, 2), (3, 3), (1, 6), (8, 1)])
def test_other_exponents_settle(pull, push):
    assert_settles(with_layout(network("families", 200, 1500), attraction_exponent=pull, repulsion_exponent=push))


def test_a_steep_push_settles_in_the_far_field():
    assert_settles(with_layout(network("families", 2100, 8000), repulsion_exponent=2))


@pytest.mark.parametrize(
    "name",
    [
        "propellers_ecod_F70.clans",
        "hendecads_10R_0MM_seq_1E.clans",
        "3dclans_500_cleaned_clustered_r_10000_p_1e-10.clans",
    ],
)
def test_published_maps_reach_the_published_energy(data, name):
    published = open_document([data / "clans" / name])
    energies = [force_law.energy_per_pair(assert_settles(scattered(published, seed))) for seed in range(5)]
    assert np.median(energies) <= force_law.energy_per_pair(published) + 0.001


def test_two_nodes_rest_where_the_law_puts_them():
    settled = settle(Document(("a", "b"), pair_list(2, Kind.ATTRACTION, [(0, 1, 0.5)])))
    assert np.linalg.norm(np.subtract(*settled.positions)) == pytest.approx((10 / 5.5) ** 0.5, rel=0.005)


@pytest.mark.parametrize("size", [0, 1])
def test_nothing_to_push_against(size):
    document = Document(("a",) * size, pair_list(size, Kind.EVALUE, []))
    run = complete(start_run(document))
    assert run.balanced
    assert run.applied_to(document).positions.tolist() == [[0, 0, 0]] * size


def test_no_edges_and_no_gravity_settle():
    assert_settles(Document(("a",) * 40, pair_list(40, Kind.EVALUE, [])))
    assert_settles(with_layout(network("blob", 100, 800), gravity=0))


def test_negative_attractions_push_apart():
    def gap(value):
        triples = [(i, j, 1.0) for i in range(12) for j in range(i) if (i, j) != (1, 0)]
        settled = assert_settles(Document(("a",) * 12, pair_list(12, Kind.ATTRACTION, [*triples, (0, 1, value)])))
        return np.linalg.norm(settled.positions[0] - settled.positions[1])

    assert gap(-0.001) > 1.3 * gap(0.0)


@pytest.mark.parametrize("start", ["one place", "twins", "line", "outlier", "huge", "tiny"])
def test_awkward_starts_settle(start):
    document = families()
    positions = document.positions.copy()
    if start == "twins":
        positions[1:12] = positions[0]
    elif start == "line":
        positions[:, 1:] = 0
    elif start == "outlier":
        positions[5] = 1e8
    else:
        positions *= {"one place": 0, "huge": 1e200, "tiny": 1e-30}[start]
    settled = assert_settles(document.changed(positions=positions))
    assert force_law.energy_per_pair(settled) < force_law.energy_per_pair(settle(document)) + 0.02


def test_a_flat_map_unfolds_in_three_dimensions_and_flattens_again():
    flat = settle(network("families", 400, 3000, dims=2))
    solid = assert_settles(with_layout(flat, dims=3))
    assert solid.positions.std(axis=0).min() > 0.6 * solid.positions.std(axis=0).max()
    assert not assert_settles(with_layout(solid, dims=2)).positions[:, 2].any()


def test_a_moved_cutoff_resettles_from_where_the_map_is():
    settled = settle(network("families", 600, 9000, dims=2))
    stricter = settled.changed(rule=EdgeRule(cutoff=1e-6))
    assert len(stricter.edges) < len(settled.edges)
    run = start_run(stricter)
    run.step()

    def change(document):
        return np.linalg.norm(document.positions - settled.positions) / np.linalg.norm(settled.positions)

    assert 0 < change(run.applied_to(stricter)) < 0.1
    assert change(assert_settles(stricter)) < change(settle(stricter, seed=1)) / 2


@pytest.mark.parametrize(("size", "count"), [(100, 20), (3000, 2500)])
def test_only_the_selection_moves_and_the_rest_exerts_force(size, count):
    document = network("families", size, 5 * size).changed(scope=Scope(left_out=as_rows([0, 7])))
    movable = as_rows(range(5, count))
    moved = complete(start_run(document, movable=movable)).applied_to(document)
    changed = np.flatnonzero((moved.positions != document.positions).any(axis=1))
    assert changed.tolist() == [row for row in movable if row != 7]
    assert force_law.imbalance(moved, np.isin(document.rows, movable)) <= 0.01


def test_a_subset_is_laid_out_alone():
    document = families()
    settled = assert_settles(scattered(document.inside(as_rows(range(12, 24))), 3))
    assert np.array_equal(settled.positions[:12], document.positions[:12])


def test_a_map_that_cannot_balance_stops_and_says_so():
    run = complete(start_run(with_layout(families(), gravity=0, attraction=0)))
    assert not run.balanced and "do not balance" in run.status


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("classic", [False, True])
@pytest.mark.parametrize("variant", ["struts", "dense and flat", "tree and clumps"])
def test_no_accepted_forces_give_nan_or_hang(classic, variant, monkeypatch):
    monkeypatch.setattr(settling, "STEP_LIMIT", 40)
    monkeypatch.setattr(settling, "_LONG_PATIENCE", 40)
    triples = [(0, 1, 1.0), (1, 2, 1e-30), (2, 3, -1e-40), (3, 4, -1.0), (5, 6, 1e30), (0, 6, 0.0)]
    size, dims = 8, 3
    if variant == "dense and flat":
        triples, dims = [(i, j, abs(value)) for i, j, value in [*triples, (0, 7, 1e300)]], 2
    elif variant == "tree and clumps":
        size = 60
        monkeypatch.setitem(repulsion.TREE_FROM, 3, 0)
        monkeypatch.setattr(arrangement, "CLUMPED_FROM", 0)
    document = scattered(Document(("a",) * size, pair_list(size, Kind.ATTRACTION, triples)))
    factors, exponents = (0, 5e-324, 1e6), (0, 1, 8)
    for pull, push, gravity, *powers in itertools.product(factors, factors, factors, exponents, exponents):
        forces = Forces(dims, pull, push, gravity, *powers, max_move=1e6, dampening=0, temperature=1e3)
        # Each run starts from the wreck that the last one left.
        document = document.changed(forces=forces, laid_out=False)
        run = start_run(document, classic=classic, rounds=10)
        for _ in range(41):
            run.step()
        document = run.applied_to(document)
        assert run.finished and np.isfinite(document.positions).all() and 0 <= run.progress <= 1, forces


def test_cancel_ends_settling():
    def cancel(stage, share):
        raise Cancelled

    with watched(cancel), pytest.raises(Cancelled):
        settle(families(), seed=1)


def test_a_flat_ring_is_not_folded_from_any_seed():
    triples = [(node, (node + reach) % 60, 1.0) for node in range(60) for reach in (1, 2, 3)]
    ring = Document(("a",) * 60, pair_list(60, Kind.ATTRACTION, triples), forces=Forces(dims=2))
    for seed in range(8):
        x, y, _ = assert_settles(scattered(ring, seed)).positions.T
        turns = np.angle(np.roll(x + 1j * y, 1) / (x + 1j * y))
        assert abs(turns.sum()) == pytest.approx(2 * np.pi)


def test_a_flat_map_shows_no_depth_while_it_unfolds():
    document = scattered(with_layout(families(), dims=2))
    run = start_run(document)
    for _ in range(3):
        assert not run.applied_to(document).positions[:, 2].any()
        run.step()


def test_twins_that_fall_on_one_spot_are_parted():
    document = settle(Document(("a",) * 30, pair_list(30, Kind.ATTRACTION, [(0, 1, 1.0)])))
    run = start_run(document)
    run._nodes[0] = run._nodes[1]
    positions = complete(run).applied_to(document).positions
    assert run.balanced and np.linalg.norm(positions[0] - positions[1]) > 0.5


def test_only_a_whole_map_is_called_settled():
    assert complete(start_run(families(), movable=as_rows([1, 2]))).status == "Selection settled"
    assert not complete(start_run(families(), movable=as_rows([]))).balanced


def test_options_by_name():
    changed = with_layout(families().changed(rule=EdgeRule(strongest=3)), cutoff=1e-9, gravity=2)
    assert (changed.rule, changed.forces) == (EdgeRule(cutoff=1e-9), Forces(gravity=2))
    with pytest.raises(UserError, match="“cutof” is no option"):
        with_layout(changed, cutof=1)
