"""The settings of the views beside the map."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Views:
    open: tuple[str, ...] = ()
