"""The separation test: the shuffles' ratios as a histogram, and the groups' own ratio."""

import numpy as np

from clansqt.analysis.separation import separation_notes, separation_of
from clansqt.model.document import Document
from clansqt.scene.layers import Axis, Labels, Lines, Polygons, Scene, segments
from clansqt.scene.text import shortened
from clansqt.scene.views.common import caption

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
    foot, top = np.array([[test.ratio, 0]]), np.array([[test.ratio, 1.12 * counts.max()]])
    peak = np.array([[edges[counts.argmax()], 1.02 * counts.max()]])
    return Scene(
        [
            Polygons([steps], _SHUFFLED),
            Lines(*segments(foot, top), _OBSERVED, 2.5, describe=lambda _: test.summary),
            Labels(top, [test.verdict], _OBSERVED, bold=True),
            Labels(peak, ["Shuffled groups"]),
        ],
        document.style,
        caption=f"{shortened(document.groups.name, 60)}: {test.summary}. {caption(separation_notes(document))}",
        axes=(Axis("Distance within groups / between them"), Axis("Shuffles")),
        scaling="free",
        y_up=True,
    )
