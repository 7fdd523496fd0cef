"""GraphML, with the attribute names that Cytoscape and Gephi know."""

import re
from html import escape
from os import PathLike
from pathlib import Path

import numpy as np

from clansqt.core.progress import report
from clansqt.formats.atomic import replacing
from clansqt.formats.item_table import describing_columns, position_columns
from clansqt.formats.pair_lines import pair_lines
from clansqt.model.attributes import Attribute
from clansqt.model.document import Document
from clansqt.model.edges import passing
from clansqt.model.names import distinct_names

_BLOCK = 10_000
_SPAN = 1000
"""Both programs take coordinates for pixels."""
_UNGROUPED = (128, 128, 128, 255)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CHANNELS = ("r", "g", "b")
_EDGE = b'<edge source="%b" target="%b"><data key="weight">%b</data><data key="value">%b</data></edge>\n'


def write_graphml(document: Document, path: str | PathLike[str]) -> None:
    """The items in scope, and the edges that pass the cutoff. An edge's weight is its attraction."""
    standard = _standard_columns(document)
    columns = [*standard, *describing_columns(document)]
    titles = distinct_names([column.name for column in columns])
    keys = [*titles[: len(standard)], *(f"a{place}" for place in range(len(columns) - len(standard)))]
    head = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ]
    for key, title, column in zip(keys, titles, columns, strict=True):
        kind = "int" if key in _CHANNELS else "double" if column.is_numeric else "string"
        head.append(f'<key id="{key}" for="node" attr.name="{_xml(title)}" attr.type="{kind}"/>')
    for key, title in ("weight", "weight"), ("value", document.pairs.kind.label):
        head.append(f'<key id="{key}" for="edge" attr.name="{title}" attr.type="double"/>')
    head.append('<graph id="map" edgedefault="undirected">\n')

    pairs, edges = document.shown_pairs, document.edges
    ids = np.array([b"n%d" % row for row in document.rows.tolist()], object)
    with replacing(Path(path)) as stream:
        stream.write("\n".join(head).encode())
        for start in range(0, len(ids), _BLOCK):
            report("Writing items", start, len(ids))
            block = slice(start, start + _BLOCK)
            cells = (_elements(key, Attribute("", each.values[block])) for key, each in zip(keys, columns, strict=True))
            for node, *data in zip(ids[block], *cells, strict=True):
                stream.write(b'<node id="%b">%b</node>\n' % (node, "".join(data).encode()))
        weights, values = edges.attraction.astype(float).round(7), pairs.merged[passing(pairs, document.rule)]
        stream.writelines(pair_lines(_EDGE, ids, edges.first, edges.second, weights, values))
        stream.write(b"</graph>\n</graphml>\n")


def _standard_columns(document: Document) -> list[Attribute]:
    names = [document.names[row] for row in document.rows]
    columns = [Attribute.of_texts("name", names), Attribute.of_texts("label", names)]
    if view := [column.values for column in position_columns(document)[3:] if len(names)]:
        scale = _SPAN / (np.ptp(view, axis=1).max() or 1)
        columns += (Attribute(axis, (values * scale).round(3)) for axis, values in zip("xy", view, strict=True))
    palette = np.array([*(group.look.colour for group in document.groups.groups), _UNGROUPED], np.uint8)
    colours = palette[document.groups.owners(document.size)[document.rows], :3]
    columns += (Attribute(name, values.astype(float)) for name, values in zip(_CHANNELS, colours.T, strict=True))
    return [*columns, Attribute.of_texts("color", ("#" + colour.tobytes().hex() for colour in colours))]


def _elements(key: str, column: Attribute) -> list[str]:
    texts = column.texts()
    spelled = {text: text.replace("inf", "Infinity") if column.is_numeric else _xml(text) for text in set(texts)}
    return [text and f'<data key="{key}">{spelled[text]}</data>' for text in texts]


def _xml(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text)).replace("\r", "&#13;")
