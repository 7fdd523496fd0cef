"""Trees in Newick's format."""

from collections.abc import Mapping

import numpy as np

from clansqt.formats.nexus import quoted
from clansqt.model.trees import Tree


def newick(tree: Tree, names: Mapping[int, str]) -> str:
    """`names` are by the document's rows. Forks are labelled with their support in per cent."""
    parents = tree.parents.tolist()
    # The last digits are the rounding of many sums, and would turn 5 into 4.999999999999999.
    lengths = [float(f"{each:.13g}") for each in tree.lengths.tolist()]
    pieces = []
    for node, parent in enumerate(parents):
        if node and parent != node - 1:
            pieces.append(",")
        if not tree.is_leaf[node]:
            pieces.append("(")
            continue
        pieces.append(f"{quoted(names[tree.leaves[tree.starts[node]]])}:{lengths[node]!r}")
        while parent > 0 and tree.stops[parent] == tree.stops[node]:
            support = "" if np.isnan(tree.support[parent]) else f"{100 * tree.support[parent]:.0f}"
            pieces.append(f"){support}:{lengths[parent]!r}")
            parent = parents[parent]
    return "".join(pieces) + ");\n"
