"""Lay a map out. Kernels are imported only when something is to move."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.layout.start import random_positions
from clansqt.model.arrays import Rows
from clansqt.model.document import Document
from clansqt.model.edges import EdgeRule
from clansqt.model.forces import Forces

if TYPE_CHECKING:
    from clansqt.layout.run import Run


def with_layout(document: Document, **options: Any) -> Document:
    """With some options of `EdgeRule` and `Forces` changed, as in `with_layout(document, cutoff=1e-10, dims=2)`."""
    known = *EdgeRule.options(), *Forces.options()
    if unknown := [name for name in options if name not in known]:
        raise UserError(f"“{unknown[0]}” is no option of the layout. Its options: {', '.join(known)}.")
    if "cutoff" in options:
        # Otherwise the file's strongest links would override the cutoff that was asked for.
        options.setdefault("strongest", 0)
    rule = {name: options.pop(name) for name in EdgeRule.options() if name in options}
    return document.changed(rule=replace(document.rule, **rule), forces=replace(document.forces, **options))


def scattered(document: Document, seed: int = 0) -> Document:
    """The items in scope at random positions, with the rounds and the temperature reset."""
    if seed < 0:
        raise UserError(f"The seed must be 0 or more, not {seed}.")
    positions = random_positions(document.size, document.forces.dims, seed)
    if document.positions is None:
        document = document.changed(positions=positions)
    forces = replace(document.forces, temperature=1.0) if document.rounds_done else document.forces
    return document.moved(positions[document.rows], laid_out=False, rounds_done=0, forces=forces)


def start_run(
    document: Document, *, classic: bool = False, rounds: int | None = None, movable: Rows | None = None
) -> "Run":
    """Begin settling, or classic rounds, from the document's positions.

    `rounds` limits classic rounds. Items outside `movable` stay where they are, but exert force.
    """
    from clansqt.layout.classic import ClassicRun
    from clansqt.layout.settling import SettlingRun

    if rounds is not None and rounds < 0:
        raise UserError(f"The number of rounds must be 0 or more, not {rounds}.")
    document = _placed(document, None)
    return ClassicRun(document, movable, rounds) if classic else SettlingRun(document, movable)


def settle(document: Document, seed: int | None = None) -> Document:
    """Move the items until the forces balance: from where they are, or from a random start if seeded."""
    document = _placed(document, seed)
    return complete(start_run(document)).applied_to(document)


def run_rounds(document: Document, rounds: int, seed: int | None = None) -> Document:
    """Run CLANS's classic rounds. With cooling they end early once the temperature is down to 1e-5."""
    document = _placed(document, seed)
    return complete(start_run(document, classic=True, rounds=rounds)).applied_to(document)


def complete(run: "Run") -> "Run":
    """Step the run to its end, with progress and Cancel."""
    while not run.finished:
        report("Laying out", run.progress, 1)
        run.step()
    return run


def warm_up() -> None:
    """Compile or load the kernels for settling, those of small maps first, so that a run starts at once."""
    import numpy as np

    from clansqt.layout.arrangement import CLUMPED_FROM
    from clansqt.model.arrays import as_rows
    from clansqt.model.pairs import Kind, PairList

    for size in 2, 8, CLUMPED_FROM:
        report("Preparing the layout")
        pairs = PairList(size, Kind.ATTRACTION, as_rows([0]), as_rows([1]), np.ones(1))
        start_run(Document(("",) * size, pairs)).step()


def _placed(document: Document, seed: int | None) -> Document:
    return document if seed is None and document.positions is not None else scattered(document, seed or 0)
