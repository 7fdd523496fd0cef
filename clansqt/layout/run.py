"""A layout in progress."""

from abc import ABC, abstractmethod

import numpy as np

from clansqt.layout.arrays import Quads, new_quads
from clansqt.layout.field import Field
from clansqt.layout.repulsion import FarField
from clansqt.layout.start import loosened
from clansqt.model.arrays import Rows, mask_of
from clansqt.model.document import Document

_SORTED_FROM = 30_000
"""With fewer nodes all positions stay in the processor's cache, whatever their order."""
_NEAR = 1024


class Run(ABC):
    """Moves the nodes in a document's scope, or only its `movable` rows, one step at a time.

    One thread calls `step`; any other may read the state and call `applied_to` meanwhile.
    """

    def __init__(self, document: Document, movable: Rows | None):
        assert document.shown_positions is not None
        self.steps = 0
        self.balanced = False
        """Whether the map has settled."""
        self._forces = document.forces
        self._edges = document.edges
        self._rounds_before = document.rounds_done
        size = self._edges.size
        self._movable = np.ones(size, bool) if movable is None else mask_of(movable, document.size)[document.rows]
        self.finished = not self._movable.any()
        self._start = loosened(document.shown_positions, self._forces.dims, self._movable)
        nodes = new_quads(size)
        nodes[:, :3] = self._start
        self._frame = nodes, np.arange(size, dtype=np.int32)
        self._sortable = size >= _SORTED_FROM
        self._arrange(by_position=self._sortable and document.laid_out)

    def _arrange(self, by_position: bool) -> Rows | slice:
        """Set up the field, and return the old rows in their new order.

        Linked nodes lie close together on a map, so its order puts them close together in memory.
        """
        nodes, order = self._frame
        rows: Rows | slice = slice(None)
        if by_position:
            near = FarField(len(nodes), self._forces).spatial_order(nodes)
            # Among near nodes, rows of like length in a run keep the loops over them predictable.
            keys = np.arange(len(nodes)) // _NEAR * len(nodes) + self._edges.degrees()[order[near]]
            rows = near[np.argsort(keys, kind="stable")]
        self._frame = nodes[rows], order[rows]
        self._field = Field(self._edges, self._forces, order[rows], self._movable)
        return rows

    @property
    def _nodes(self) -> Quads:
        return self._frame[0]

    def _publish(self, nodes: Quads) -> None:
        self._frame = nodes, self._field.order
        self.steps += 1

    def step(self) -> None:
        if not self.finished:
            self._advance()

    @abstractmethod
    def _advance(self) -> None: ...

    @property
    @abstractmethod
    def status(self) -> str:
        """A few words for the status bar."""

    @property
    @abstractmethod
    def progress(self) -> float:
        """The share of the work that is done, as far as it can be known."""

    def applied_to(self, document: Document) -> Document:
        """The document, which must have the run's scope, with the latest positions."""
        if not self.steps:
            return document.moved(self._start, laid_out=document.laid_out or self.balanced)
        nodes, order = self._frame
        positions = np.empty_like(self._start)
        positions[order] = nodes[:, :3]
        if not self._movable.all():
            positions[~self._movable] = self._start[~self._movable]
        return document.moved(positions, rounds_done=self._rounds_before + self.steps)
