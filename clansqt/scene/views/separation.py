"""The separation test: the shuffles' ratios as a histogram, and the groups' own ratio."""

import numpy as np

from clansqt.analysis.separation import separation_notes, separation_of
from clansqt.model.document import Document
from clansqt.scene.layers import Axis, Key, Legend, Lines, Polygons, Scene, segments
from clansqt.scene.views.common import caption

__all__ = ["separation_notes", "separation_scene"]

_SHUFFLED = (140, 150, 166, 255)
_OBSERVED = (213, 94, 0, 255)


def separation_scene(document: Document) -> Scene:
    test = separation_of(document)
    shuffled = test.shuffled[np.isfinite(test.shuffled)]
    # Bars stay wide enough to see when the groups' ratio lies far from the shuffles'.
    whole = np.ptp(np.append(shuffled, test.ratio)) or 1
    counts, edges = np.histogram(shuffled, int(np.clip(160 * np.ptp(shuffled) / whole, 1, 40)))
    edges[-1] = max(edges[-1], edges[0] + whole / 160)
    steps = np.column_stack([edges.repeat(2), np.concatenate([[0], counts.repeat(2), [0]])])
    marker = segments(np.array([[test.ratio, 0]]), np.array([[test.ratio, counts.max()]]))
    keys = [Key(f"Observed: {test.ratio:.4f}", _OBSERVED, 1), Key("Shuffled labels", _SHUFFLED, 1)]
    return Scene(
        [Polygons([steps], _SHUFFLED), Lines(*marker, _OBSERVED, 2.5, describe=lambda _: test.summary)],
        document.style,
        [Legend(document.groups.name, keys)],
        caption(separation_notes(document), f"{test.summary}."),
        axes=(Axis("Mean distance within groups / between groups"), Axis("Shuffles")),
        scaling="free",
        y_up=True,
    )
