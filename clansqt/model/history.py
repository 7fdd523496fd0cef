"""Undo and redo: each step holds the references that it replaced."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import numpy as np

from clansqt.core.settings import Settings

MEMORY_CAP = 512 << 20
_BYTES_A_TEXT = 80

Values = dict[str, Any]


@dataclass(eq=False)
class Step:
    label: str
    gesture: object
    values: Values
    """What to swap in: the old values while the step can be undone, the new ones while it can be redone."""
    weight: int = 0


class History:
    def __init__(self, memory_cap: int = MEMORY_CAP):
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._memory_cap = memory_cap

    def record(self, label: str, gesture: object, old: Values, new: Values) -> None:
        """Changes of one gesture, such as a drag or a layout run, make one step."""
        step = self._step_to_continue(gesture, old)
        if step is None:
            step = Step(label, gesture, {})
            self.done.append(step)
            self.undone.clear()
        for name in old.keys() - step.values.keys():
            step.values[name] = old[name]
            step.weight += _weight(old[name], new[name])
            while len(self.done) > 1 and sum(each.weight for each in self.done) > self._memory_cap:
                del self.done[0]

    def _step_to_continue(self, gesture: object, changed: Values) -> Step | None:
        if any(step.values.keys() & changed for step in self.undone):
            return None
        for step in reversed(self.done):
            if step.gesture is gesture:
                return step
            if step.values.keys() & changed:
                break
        return None

    def undo(self, current: Values) -> Values:
        return _swap(self.done, self.undone, current)

    def redo(self, current: Values) -> Values:
        return _swap(self.undone, self.done, current)


def _swap(source: list[Step], target: list[Step], current: Values) -> Values:
    step = source.pop()
    restored, step.values = step.values, {name: current[name] for name in step.values}
    target.append(step)
    return restored


def _weight(old: Any, new: Any) -> int:
    """The bytes that only the history keeps alive."""
    return sum((dict(_parts(old)) | {key: 0 for key, _ in _parts(new)}).values())


def _parts(value: Any) -> Iterator[tuple[int, int]]:
    if isinstance(value, np.ndarray):
        yield id(value), value.nbytes
    elif isinstance(value, tuple) and value and isinstance(value[0], str):
        yield id(value), _BYTES_A_TEXT * len(value)
    elif isinstance(value, tuple | Mapping):
        for part in value if isinstance(value, tuple) else value.values():
            yield from _parts(part)
    elif is_dataclass(value) and not isinstance(value, Settings):
        for each in fields(value):
            yield from _parts(getattr(value, each.name))
