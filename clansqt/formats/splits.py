"""Split networks as NEXUS, with the SPLITS block that SplitsTree reads."""

from collections.abc import Sequence

import numpy as np

from clansqt.formats.nexus import taxa_block
from clansqt.model.trees import Splits

UNREADABLE_LETTERS = str.maketrans("'\\", "’/")
"""With their stand-ins. SplitsTree ends a name at NEXUS's doubled quote, and takes a backslash for an escape."""


def splits_nexus(splits: Splits, names: Sequence[str]) -> str:
    """`names` are distinct, and belong to the items of the cycle in the document's order."""
    numbers = splits.cycle.argsort().argsort() + 1
    lines = [
        "BEGIN SPLITS;",
        f"DIMENSIONS NTAX={len(numbers)} NSPLITS={len(splits.weights)};",
        "FORMAT LABELS=NO WEIGHTS=YES CONFIDENCES=NO INTERVALS=NO;",
        f"PROPERTIES FIT={100 * splits.fit:.6f} CYCLIC;",
        f"CYCLE {' '.join(map(str, numbers))};",
        "MATRIX",
    ]
    for split, (start, stop) in enumerate(zip(*splits.smaller_sides, strict=True)):
        side = np.sort(numbers.take(range(start, stop), mode="wrap")).tolist()
        weight = np.format_float_positional(splits.weights[split], trim="0")
        lines.append(f"[{split + 1}, size={len(side)}]\t{weight}\t{' '.join(map(str, side))},")
    return "\n".join(["#NEXUS", "", taxa_block(names), *lines, ";", "END;", ""])
