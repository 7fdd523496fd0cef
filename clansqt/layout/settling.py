"""Settling: minimise the energy whose gradient the forces are.

Each step asks how far the springs and gravity would give way to the net force, goes part of that
way, and adds Nesterov's momentum, restarted as O'Donoghue and Candès propose.
"""

import math

import numpy as np

from clansqt.layout import moves
from clansqt.layout.arrays import new_quads
from clansqt.layout.run import Run
from clansqt.model.arrays import Rows
from clansqt.model.document import Document

SETTLED = 0.01
"""The largest imbalance, ‖net force‖ / ‖repulsion‖, of a settled map."""

STEP_LIMIT = 2000
import os, json

P = dict(
    core=0.25, rate=1.0, mom=0.9, cap=0.25, aim=0.007, crowd=0.5, osc=-0.3, damp=0.0, patience=15
) | json.loads(os.environ.get("LAYP", "{}"))

_SORT_AT = 12
"""By this step a random start has drawn its clusters together."""


class SettlingRun(Run):
    def __init__(self, document: Document, movable: Rows | None):
        super().__init__(document, movable)
        size = len(self._nodes)
        self.imbalance = math.inf
        self.balanced = self.finished
        self._sort_at = _SORT_AT if self._sortable and not document.laid_out else None
        self._velocity, self._step, self._last_step = new_quads(size), new_quads(size), new_quads(size)
        self._streak = 0
        self._boldness = 1.0
        self._core = P["core"]
        self._best, self._best_at = math.inf, 0
        self._field.update(
            self._nodes, self._field.least_floors
        ) if self._forces.attraction_exponent != 1 else None
        self._stiffen()
        self.its = 0

    def _stiffen(self) -> None:
        forces, field = self._forces, self._field
        q = forces.repulsion_exponent
        self._factor = float(forces.attraction * max(forces.attraction_exponent, 1))
        anchor = forces.gravity or forces.attraction / 10 or 1.0
        held = self._factor * field.springs.sums.astype(np.float64) + anchor
        shifts = np.full(len(held), float(anchor))
        if q > 1:
            shifts += P["crowd"] * forces.repulsion * (q - 1) * field.push[:, 3].astype(np.float64)
        if field.struts:
            shifts += field.struts.sums.astype(np.float64) / forces.attraction
        diagonal = held - anchor + shifts
        self._shifts = np.clip(shifts, 1e-20, 1e30).astype(np.float32)
        self._inverses = (field.movable / np.clip(diagonal, 1e-20, 1e30)).astype(np.float32)
        floors = (
            (self._core * forces.repulsion / (diagonal if q > 1 else held)) ** (2 / (q + 1))
            if q == 1
            else 0 * held
        )
        self._floors = np.clip(floors[:, None], field.least_floors, 1e18).astype(np.float32)
        self._spacing = float(np.median((forces.repulsion / held) ** (1 / (q + 1))))

    def _advance(self) -> None:
        if self.steps == self._sort_at:
            rows = self._arrange(by_position=True)
            self._velocity, self._last_step = self._velocity[rows], self._last_step[rows]
            self._stiffen()
        field, nodes, forces = self._field, self._nodes, self._forces
        self.imbalance = field.update(nodes, self._floors)
        if self.imbalance <= P["aim"]:
            self.imbalance = field.exact_imbalance(nodes)
            if self.imbalance <= 0.009:
                self.finished = self.balanced = True
                return
        if self.steps >= STEP_LIMIT:
            self.finished = True
            return
        if forces.attraction_exponent != 1 or forces.repulsion_exponent > 1 or field.struts:
            self._stiffen()
        self._step, self._last_step = self._last_step, self._step
        self.its += field.springs.give_way(field.net, self._factor, self._shifts, self._inverses, self._step)
        descent = moves.inner(field.net, self._step)
        if moves.inner(field.net, self._last_step) < P["osc"] * descent:
            self._boldness *= 0.8
        else:
            self._boldness = min(1.0, self._boldness * 1.03)
        self._streak = 0 if moves.inner(field.net, self._velocity) < 0 else self._streak + 1
        momentum = min(P["mom"], self._streak / (self._streak + 3))
        rate = P["rate"] * self._boldness * 0.5
        radius = max(math.sqrt(moves.inner(nodes, nodes) / len(nodes)), self._spacing)
        moved = new_quads(len(nodes))
        moves.glide(nodes, self._step, rate, P["cap"] * radius, momentum, self._velocity, moved)
        self._publish(moved)

    @property
    def status(self) -> str:
        if self.finished:
            return (
                "Settled" if self.balanced else f"Stopped: the forces do not balance ({self.imbalance:.2g})"
            )
        return f"Settling: step {self.steps:,}"

    @property
    def progress(self) -> float:
        return 0
