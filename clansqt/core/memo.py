"""Remember what was derived from immutable objects."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

F = TypeVar("F", bound=Callable[..., Any])


def remember_last(derive: F) -> F:
    """Keep the latest result for each first argument, while that lives and the others are equal.

    The arguments must compare by identity or by value, which arrays do not. The result must not
    refer to the first argument, or neither is ever freed.
    """
    latest: WeakKeyDictionary[Any, tuple[tuple[Any, ...], Any]] = WeakKeyDictionary()

    @wraps(derive)
    def remembered(owner: Any, *arguments: Any) -> Any:
        entry = latest.get(owner)
        if entry is None or entry[0] != arguments:
            entry = latest[owner] = arguments, derive(owner, *arguments)
        return entry[1]

    return cast(F, remembered)
