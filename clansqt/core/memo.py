"""Remember what was derived from immutable objects."""

from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

F = TypeVar("F", bound=Callable[..., Any])


class _Entry:
    def __init__(self, arguments: tuple[Any, ...]):
        self.arguments = arguments
        self.lock = Lock()
        self.results: list[Any] = []


def remember_last(derive: F) -> F:
    """Keep the latest result for each first argument, while that lives and the others are equal.

    The arguments must compare by identity or by value, which arrays do not. The result must not
    refer to the first argument, or neither is ever freed.
    """
    latest: WeakKeyDictionary[Any, _Entry] = WeakKeyDictionary()

    @wraps(derive)
    def remembered(owner: Any, *arguments: Any) -> Any:
        entry = latest.get(owner)
        if entry is None or entry.arguments != arguments:
            entry = latest[owner] = _Entry(arguments)
        # Threads that ask at once, as the scene and the layout do, share one computation.
        with entry.lock:
            if not entry.results:
                entry.results.append(derive(owner, *arguments))
        return entry.results[0]

    return cast(F, remembered)
