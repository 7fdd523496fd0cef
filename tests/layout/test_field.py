"""Every fast path against the float64 reference."""

from functools import partial

import numpy as np
import pytest

from clansqt.layout import repulsion
from clansqt.layout.arrays import new_quads
from clansqt.layout.field import Field
from clansqt.layout.solver import Solver
from clansqt.layout.springs import DenseSprings
from clansqt.layout.stiffness import stiffness_of
from clansqt.model.arrays import as_rows
from clansqt.model.document import Document
from clansqt.model.forces import Forces
from clansqt.model.pairs import Kind, PairList
from clansqt.workflows.layout import settle
from tests.benchmarks.networks import network
from tests.support import force_law

SHAPES = ["disc", "clusters", "coincident", "one place", "outlier", "line", "many scales"]


def points(shape, size, dims):
    random = np.random.default_rng(size)
    positions = 10 * random.normal(size=(size, 3))
    if shape == "clusters":
        positions += 300 * random.normal(size=(12, 3))[random.integers(12, size=size)]
    elif shape == "coincident":
        positions[: size // 3] = positions[random.integers(size // 3, size // 3 + 4, size=size // 3)]
    elif shape == "one place":
        positions[:] = 3
    elif shape == "outlier":
        positions[size // 2] = 1e8
    elif shape == "line":
        positions = np.outer(random.permutation(size), [1, 0.5, 0.25])
    elif shape == "many scales":
        positions *= 10 ** random.uniform(0, 6, (size, 1))
    nodes = new_quads(size)
    nodes[:, :dims] = positions[:, :dims]
    return nodes


def assert_close(actual, expected, share):
    assert np.linalg.norm(actual[:, :3] - expected) <= share * np.linalg.norm(expected)


def pushed(method, nodes):
    out = new_quads(len(nodes))
    method(nodes, np.full((len(nodes), 1), 1e-8, np.float32), out)
    return out


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize(
    ("shape", "exponent"),
    [(shape, 1) for shape in SHAPES] + [("clusters", each) for each in (0, *range(2, 9))],
)
def test_both_repulsions_match_the_reference(shape, exponent, dims):
    size, forces = 1101, Forces(dims=dims, repulsion_exponent=exponent)
    nodes = points(shape, size, dims)
    expected = force_law.repulsion(nodes[:, :3].astype(float), exponent)
    exact = pushed(repulsion.Exact(size, as_rows(range(size)), forces), nodes)
    far = pushed(repulsion.FarField(size, forces), nodes)
    assert_close(exact, expected, 1e-5)
    assert_close(far, expected, 3e-3)
    # Node by node too, since a few near collisions can make up the whole norm.
    errors = np.linalg.norm(far[:, :3] - expected, axis=1)
    sizes = np.linalg.norm(expected, axis=1)
    assert (errors <= 0.01 * (sizes + np.median(sizes))).all()


@pytest.mark.parametrize("size", [1, 2, 15, 16, 17, 25, 97])
def test_far_field_on_few_nodes(size):
    nodes = points("disc", size, 3)
    expected = force_law.repulsion(nodes[:, :3].astype(float), 1)
    assert_close(pushed(repulsion.FarField(size, Forces()), nodes), expected, 1e-3)


def test_far_field_takes_over_when_many_nodes_move():
    assert isinstance(repulsion.fastest(9000, as_rows(range(9000)), Forces()), repulsion.FarField)
    assert isinstance(repulsion.fastest(9000, as_rows(range(50)), Forces()), repulsion.Exact)


def random_document(nodes, density, lowest, forces):
    random = np.random.default_rng(1)
    first, second = np.nonzero(np.triu(random.random((len(nodes), len(nodes))) < density, 1))
    values = random.uniform(lowest, 1, len(first))
    values[::7] = 0
    pairs = PairList(len(nodes), Kind.ATTRACTION, as_rows(first), as_rows(second), values)
    return Document(("",) * len(nodes), pairs, positions=nodes[:, :3].astype(float), forces=forces)


@pytest.mark.parametrize("shape", ["disc", "coincident", "outlier"])
@pytest.mark.parametrize("exponent", [0, 1, 2])
@pytest.mark.parametrize(
    ("size", "density", "lowest"),
    [(1, 1, 0), (70, 0, 0), (150, 0.05, 0), (150, 1, 0), (150, 0.1, -1), (150, 1, -0.2), (2000, 0.002, -0.1)],
)
def test_net_force_matches_the_reference(size, density, lowest, exponent, shape, monkeypatch):
    nodes = points(shape, size, 3) if size > 1 else points("disc", 1, 3)
    forces = Forces(attraction=0.3 if shape == "outlier" else 3, repulsion=7, gravity=0.5, attraction_exponent=exponent)
    document = random_document(nodes, density, lowest, forces)
    monkeypatch.setitem(repulsion.TREE_FROM, 3, 10**9)
    field = Field(document.edges, forces, np.ones(size, bool))
    order = field.order
    field.update(nodes[order], field.least_floors)
    assert isinstance(field.springs, DenseSprings) == (size > 1 and density == 1 and exponent == 1)
    assert_close(field.net, force_law.net_and_repulsion(document)[0][order], 1e-5)
    net, field.net = field.net, new_quads(size)
    field.update_net(nodes[order])
    assert_close(field.net, net[:, :3], 1e-5)


@pytest.mark.parametrize("shape", ["disc", "clusters", "coincident", "outlier"])
@pytest.mark.parametrize("shake", [0.02, 30])
def test_far_field_stays_accurate_as_the_nodes_move(shape, shake):
    far, nodes = repulsion.FarField(900, Forces()), points(shape, 900, 3)
    for _ in range(3):
        assert_close(pushed(far, nodes), force_law.repulsion(nodes[:, :3].astype(float), 1), 3e-3)
        nodes = nodes + np.float32(shake / 10) * points("disc", 900, 3)[::-1]


@pytest.mark.parametrize("dims", [2, 3])
def test_rough_far_field_is_within_a_few_hundredths(dims):
    nodes = points("clusters", 1500, dims)
    rough = pushed(partial(repulsion.FarField(1500, Forces(dims=dims)), rough=True), nodes)
    assert_close(rough, force_law.repulsion(nodes[:, :3].astype(float), 1), 0.03)


def test_a_node_far_out_of_balance_is_noticed_outside_the_sample(monkeypatch):
    monkeypatch.setattr("clansqt.layout.field._SAMPLED_FROM", 100)
    monkeypatch.setattr("clansqt.layout.field._SAMPLE", 10)
    document = settle(network("families", 300, 2000))
    document.positions[1] = document.positions[0] + 1e-3
    nodes = new_quads(300)
    nodes[:, :3] = document.positions
    field = Field(document.edges, document.forces, np.ones(300, bool))
    field.update(nodes, field.least_floors)
    assert field.true_imbalance(nodes) >= 0.99 * force_law.imbalance(document) > 0.1


@pytest.mark.parametrize(("size", "edges", "error"), [(90, 400, 0.2), (90, None, 0.08), (2400, 30_000, 0.3)])
@pytest.mark.parametrize("fixed", [0, 10])
def test_nodes_give_way_as_the_linear_system_says(size, edges, error, fixed):
    edges = network("families", size, edges).edges
    field = Field(edges, Forces(), np.arange(size) >= fixed)
    weights = np.zeros((size, size))
    weights[edges.first, edges.second] = weights[edges.second, edges.first] = edges.attraction
    matrix = (10 * (np.diag(weights.sum(axis=1)) - weights) + np.eye(size))[np.ix_(field.order, field.order)]
    force, step, free = points("disc", size, 3), new_quads(size), field.order >= fixed
    Solver(field).give_way(force, stiffness_of(field, 0), step)
    assert not step[~free].any()
    matrix = matrix[np.ix_(free, free)]
    exact = np.linalg.solve(matrix, force[free, :3])
    missed = step[free, :3] - exact
    assert (missed * (matrix @ missed)).sum() <= error**2 * (exact * force[free, :3]).sum()


def test_clumps_keep_to_families():
    document = network("families", 2400, 30_000)
    field = Field(document.edges, Forces(), np.ones(2400, bool))
    families = document.attribute("Family").values[field.order]
    clumps = field.clumps.max() + 1
    assert len(set(zip(field.clumps, families, strict=True))) == clumps < 2 * len(set(families))
