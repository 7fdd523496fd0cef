from xml.etree import ElementTree

import numpy as np
import pytest

from clansqt.formats.graphml import write_graphml
from clansqt.model.arrays import as_rows
from clansqt.model.attributes import Attribute
from clansqt.model.edges import EdgeRule
from tests.support.documents import families


def graph(document, path):
    """Nodes by id and edges by their ends, each with its data by title."""
    write_graphml(document, path)
    root = ElementTree.parse(path).getroot()
    titles = {key.get("id"): key.get("attr.name") for key in root.findall("{*}key")}
    assert len(titles) == len(root.findall("{*}key"))

    def data(element):
        return {titles[each.get("key")]: each.text for each in element}

    nodes = {node.get("id"): data(node) for node in root.findall(".//{*}node")}
    return nodes, {(edge.get("source"), edge.get("target")): data(edge) for edge in root.findall(".//{*}edge")}


def test_names_groups_and_attributes_survive(tmp_path):
    document = families(2, 2).changed(names=("<b>&\"'", "ʃ\r\n", "nul\0", "same"))
    document = document.with_attributes(Attribute("name", np.array([1.5, np.nan, np.inf, 0])))
    nodes, _ = graph(document, tmp_path / "map.graphml")
    assert [node["label"] for node in nodes.values()] == ["<b>&\"'", "ʃ\r\n", "nul\ufffd", "same"]
    assert [node.get("name (2)") for node in nodes.values()] == ["1.5", None, "Infinity", "0"]
    assert (nodes["n2"]["Families"], nodes["n2"]["color"]) == ("Family 1", "#e69f00")


def test_edges_are_those_that_are_shown(tmp_path):
    document = families().changed(rule=EdgeRule(1e-30)).inside(as_rows(range(5, 20)))
    nodes, edges = graph(document, tmp_path / "map.graphml")
    assert len(nodes) == 15
    assert len(edges) == len(document.edges) > 0
    for (source, target), data in edges.items():
        assert float(data["E-value"]) == document.pairs.value(int(source[1:]), int(target[1:])) <= 1e-30
    assert [float(data["weight"]) for data in edges.values()] == pytest.approx(document.edges.attraction, abs=1e-6)


def test_igraph_reads_it(tmp_path):
    igraph = pytest.importorskip("igraph")
    write_graphml(families(), tmp_path / "map.graphml")
    read = igraph.Graph.Read_GraphML(str(tmp_path / "map.graphml"))
    assert read.connected_components().sizes() == [12, 12, 12]
    assert tuple(read.vs["name"]) == families().names
