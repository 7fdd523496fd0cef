"""A layout in progress."""

from abc import ABC, abstractmethod

import numpy as np

from clansqt.layout.arrays import Quads, new_quads
from clansqt.layout.field import Field
from clansqt.layout.start import loosened
from clansqt.model.arrays import Rows, mask_of
from clansqt.model.document import Document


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
        self._field = Field(self._edges, self._forces, self._movable)
        self._nodes = new_quads(size)
        """Replaced at each step, never changed, so that other threads can read it."""
        self._nodes[:, :3] = self._start[self._field.order]

    def _publish(self, nodes: Quads) -> None:
        self._nodes = nodes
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
        positions, dims = np.zeros_like(self._start), self._forces.dims
        positions[self._field.order, :dims] = self._nodes[:, :dims]
        if not self._movable.all():
            positions[~self._movable] = self._start[~self._movable]
        return document.moved(positions, rounds_done=self._rounds_before + self.steps)
