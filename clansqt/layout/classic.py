"""Classic rounds, as Java CLANS makes them."""

from dataclasses import replace

from clansqt.layout import moves
from clansqt.layout.arrays import new_quads
from clansqt.layout.run import Run
from clansqt.model.arrays import Rows
from clansqt.model.document import Document

_COLD = 1e-5
"""The temperature at which both CLANS programs stop."""


class ClassicRun(Run):
    """Ends after `rounds`, if given, or when it has cooled down."""

    def __init__(self, document: Document, movable: Rows | None, rounds: int | None):
        super().__init__(document, movable)
        self._rounds = rounds
        self._temperature = float(self._forces.temperature)
        self.finished |= rounds == 0

    def _advance(self) -> None:
        forces, field, moved = self._forces, self._field, new_quads(len(self._nodes))
        field.update_net(self._nodes)
        self._temperature *= forces.cooling
        factor = self._temperature * (2 - forces.dampening)
        moves.classic_move(self._nodes, field.net, float(forces.max_move), factor, moved)
        self._publish(moved)
        self.finished = self.steps == self._rounds or self._temperature <= _COLD

    @property
    def status(self) -> str:
        done = self._rounds_before + self.steps
        if not self.finished:
            return f"Round {done:,}"
        return f"{'Cooled down' if self._temperature <= _COLD else 'Stopped'} at round {done:,}"

    @property
    def progress(self) -> float:
        return self.steps / self._rounds if self._rounds else 0

    def applied_to(self, document: Document) -> Document:
        moved = super().applied_to(document)
        if self._forces.cooling == 1:
            return moved
        return moved.changed(forces=replace(document.forces, temperature=self._temperature))
