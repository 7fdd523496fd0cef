"""Settling: minimise the energy whose gradient the forces are.

Each step asks how far the springs and gravity would give way to the net force, goes part of that
way, and adds Nesterov's momentum, which restarts when it opposes the force.
"""

import math

from clansqt.layout import moves
from clansqt.layout.arrays import Quads, new_quads
from clansqt.layout.run import Run
from clansqt.layout.solver import Solver
from clansqt.layout.start import coincident, flattened, random_positions
from clansqt.layout.stiffness import stiffness_of
from clansqt.model.arrays import Rows
from clansqt.model.document import Document

SETTLED = 0.01
"""The largest imbalance, ‖net force‖ / ‖repulsion‖, of a settled map."""

STEP_LIMIT = 10_000
_PATIENCE, _LONG_PATIENCE = 300, 1500
"""The steps for which the imbalance may fail to fall by a tenth. The long wait is for small maps, and for a
steep push, under which nodes jam and creep."""

_AIM = 0.77 * SETTLED
"""Leaves room for the errors of the far field and of the sample."""
_FINE_AIM, _FINE_STEPS = 0.1 * SETTLED, 300
"""Where steps cost next to nothing, this many go on towards a finer balance."""

_MOMENTUM = 0.92
_UNFOLDING_STEPS = 22
"""A flat map spends its first steps in 3D, where clusters can pass each other. It then settles sooner,
at a lower energy, and much the same from every seed."""
_ROUGH_ABOVE = 0.1
"""While the imbalance is larger, a rough far field will do."""


class SettlingRun(Run):
    def __init__(self, document: Document, movable: Rows | None):
        super().__init__(document, movable)
        size, forces = len(self._nodes), self._forces
        self.imbalance = math.inf
        if size == 1 and forces.gravity and not self.finished:
            self._publish(new_quads(1))
        self.balanced = size <= 1
        self.finished |= self.balanced
        self._cheap = size <= 2000 and len(self._edges) <= 500_000
        self._patience = _LONG_PATIENCE if self._cheap or forces.repulsion_exponent > 1 else _PATIENCE
        self._solver = Solver(self._field)
        self._constant = forces.attraction_exponent == 1 >= forces.repulsion_exponent and not self._field.struts
        self._core = 0.7
        self._stiffness = stiffness_of(self._field, self._core if self._constant else 0)
        self._velocity, self._step = new_quads(size), new_quads(size)
        self._last_nodes = self._nodes
        self._streak = 0
        self._boldness = 1.0
        self._best, self._last_chance = math.inf, self._patience
        self._unfolding = forces.dims == 2 and not document.laid_out and bool(self._movable.all())
        if self._unfolding and not self.finished:
            self._nodes[:, 2] = random_positions(size, 3, seed=0)[:, 2]

    def _advance(self) -> None:
        if self._unfolding and self.steps >= _UNFOLDING_STEPS:
            self._unfolding = False
            self._begin_again(flattened(self._nodes))
            self._best = math.inf
        rough = self._unfolding or _ROUGH_ABOVE < self.imbalance < math.inf
        imbalance = self._field.update(self._nodes, self._stiffness.floors, rough)
        if imbalance > max(1, 5 * self.imbalance) and self.steps < self._last_chance:
            self._retreat()
            return
        self.imbalance = imbalance
        if imbalance < 0.9 * self._best:
            self._best, self._last_chance = imbalance, min(STEP_LIMIT, self.steps + self._patience)
        spent = self.steps >= self._last_chance
        if spent or (imbalance <= self._aim and not self._unfolding):
            if not spent and self._part_twins():
                return
            self._judge(spent)
        if not self.finished:
            if not self._constant:
                self._stiffness = stiffness_of(self._field, self._core)
            self._move()

    @property
    def _aim(self) -> float:
        return _FINE_AIM if self._cheap and self.steps < _FINE_STEPS else _AIM

    def _begin_again(self, nodes: Quads) -> None:
        self._velocity[:] = self._step[:] = self._streak = 0
        self.imbalance = math.inf
        self._publish(nodes)

    def _part_twins(self) -> bool:
        """Nodes with the same links can fall on one spot, where they only seem to be in balance."""
        twins = coincident(self._nodes)
        twins = twins[self._field.movable[twins] > 0]
        if not len(twins) or not self._forces.repulsion:
            return False
        nodes, nudges = self._nodes.copy(), random_positions(len(twins), self._forces.dims, self.steps)
        nodes[twins, :3] += nudges * self._stiffness.lengths[twins, None]
        self._begin_again(nodes)
        return True

    def _judge(self, spent: bool) -> None:
        self.imbalance = self._field.true_imbalance(self._nodes)
        self.balanced = self.imbalance <= (SETTLED if spent else 0.9 * SETTLED)
        self.finished = self.balanced or spent
        if not self.finished:
            # Some nodes rest so close together that the floors hide their push.
            self._core /= 2
            self._stiffness = stiffness_of(self._field, self._core)

    def _move(self) -> None:
        nodes, net, stiffness = self._nodes, self._field.net, self._stiffness
        along_last = moves.inner(net, self._step)
        self._solver.give_way(net, stiffness, self._step)
        swinging = along_last < -0.3 * moves.inner(net, self._step)
        self._boldness = min(1.0, self._boldness * (0.8 if swinging else 1.03))
        self._streak = 0 if moves.inner(net, self._velocity) < 0 else self._streak + 1
        momentum = min(_MOMENTUM, self._streak / (self._streak + 2))
        radius = max(math.sqrt(moves.inner(nodes, nodes) / len(nodes)), float(stiffness.lengths.mean()))
        # The push doubles the curvature along a cluster's radius, so little over half of the way is right.
        rate, longest = 0.6 * self._boldness, self._boldness * radius / 2
        self._last_nodes, moved = nodes, new_quads(len(nodes))
        moves.glide(nodes, self._step, rate, longest, momentum, self._velocity, moved)
        self._publish(moved)

    def _retreat(self) -> None:
        """Take back half of a step that overstretched steep springs."""
        self._velocity[:] = self._streak = 0
        self._boldness *= 0.7
        self._publish((self._nodes + self._last_nodes) / 2)

    @property
    def status(self) -> str:
        if not self.finished:
            return f"Settling, step {self.steps:,}"
        if self.balanced:
            return "Settled" if self._movable.all() else "Selection settled"
        if not self._movable.any():
            return "Nothing selected to move"
        return f"Stopped after {self.steps:,} steps: the forces do not balance"

    @property
    def progress(self) -> float:
        return math.log(min(1, max(self._best, self._aim))) / math.log(self._aim)
