"""The labels of items and of groups."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from clansqt.model.arrays import Rows, as_rows
from clansqt.model.document import Document
from clansqt.model.identifiers import accession
from clansqt.scene.layers import Labels, Points
from clansqt.scene.looks import Looks, column, looks_of
from clansqt.scene.text import shortened
from clansqt.scene.theme import ink

_MOST_GROUPS = 300
_FEW_GROUPS = 30
_SAMPLED_MEMBERS = 32
_SCATTERED = 0.7


class _LazyTexts(Sequence[str]):
    def __init__(self, rows: Rows, text_of: Callable[[int], str], longest: int):
        self._rows, self._text_of, self._longest = rows, text_of, longest

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        return shortened(self._text_of(int(self._rows[index])), self._longest)


def name_labels(
    document: Document,
    positions: Points,
    rows: Rows | None = None,
    *,
    selected_at_most: int | None = None,
) -> Labels:
    """A label for every item, worded as the style asks."""
    style = document.style
    looks = looks_of(document, rows)
    rows = document.rows if rows is None else rows
    attribute = column(document, style.label_by)

    def text_of(row: int) -> str:
        text = str(row) if style.label_numbers else attribute.text(row) if attribute else document.names[row]
        # Cut short, a sequence's header would keep little but its database's codes.
        return text if len(text) <= style.label_length else accession(text) or text

    return Labels(
        positions,
        _LazyTexts(rows, text_of, style.label_length),
        # A name at the end of a leader is matched to its point by the colour.
        looks.name_colours,
        gaps=looks.sizes[looks.tops] / 2 + 2,
        rows=rows,
        selected_at_most=selected_at_most,
    )


def group_labels(document: Document, positions: Points, looks: Looks) -> Labels:
    """The largest groups first, each at the place where most of its members gather."""
    named = (index for index, name in looks.names.items() if name.strip())
    indices = sorted(named, key=lambda index: -len(looks.members[index]))[:_MOST_GROUPS]
    anchors, spreads = _gathering_places(positions, [looks.members[index] for index in indices])
    style, all_groups = document.style, document.groups.groups
    many = len(indices) > _FEW_GROUPS
    if many:
        # Room is short, and a group that lies all over the map has no place to point at.
        _, (spread_of_all,) = _gathering_places(positions, [as_rows(np.arange(len(positions)))])
        kept = [
            place
            for place, index in enumerate(indices)
            if spreads[place] <= _SCATTERED * spread_of_all or all_groups[index].look.label_offset
        ]
        indices, anchors = [indices[place] for place in kept], anchors[kept]
    groups = [all_groups[index] for index in indices]
    offsets = np.array([group.look.label_offset or (np.nan,) * 3 for group in groups]).reshape(-1, 3)
    usual_size = style.font_size + (-1 if many else 1)
    colours = [ink() if style.colour_by else (*group.look.colour[:3], 255) for group in groups]
    return Labels(
        anchors,
        [shortened(looks.names[index], style.label_length) for index in indices],
        np.array(colours, dtype=np.uint8).reshape(-1, 4),
        gaps=8.0,
        sizes=np.array([group.look.label_size or usual_size for group in groups], dtype=np.float32),
        bold=np.array([group.look.bold for group in groups], dtype=bool),
        italic=np.array([group.look.italic for group in groups], dtype=bool),
        groups=as_rows(indices),
        # Offsets are in the map's units, which mean nothing in the flat views beside it.
        pinned=anchors + offsets if positions.shape[1] == 3 else None,
    )


def _gathering_places(positions: Points, members: list[Rows]) -> tuple[Points, Points]:
    """For each group a member where most of them are, and how far they lie from there.

    A plain mean would fall in the void between the parts of a scattered group.
    """
    if not members:
        return positions[:0], np.zeros(0)
    steps = np.arange(_SAMPLED_MEMBERS)
    samples = positions[np.array([places[steps * len(places) // _SAMPLED_MEMBERS] for places in members])]
    distances: Any = sum((axis[:, :, None] - axis[:, None]) ** 2 for axis in samples.transpose(2, 0, 1))
    reach = np.mean(distances, axis=(1, 2), keepdims=True) / 6 + 1e-30
    nearness = np.exp(-distances / reach)
    central = np.arange(len(members)), nearness.sum(axis=2).argmax(axis=1)
    weights = nearness[central]
    middles = np.einsum("gs,gsd->gd", weights, samples) / weights.sum(axis=1, keepdims=True)
    nearest = np.square(samples - middles[:, None]).sum(axis=2).argmin(axis=1)
    return samples[central[0], nearest], np.sqrt(np.median(distances[central], axis=1))
