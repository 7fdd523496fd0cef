"""The settings of the views beside the map."""

from dataclasses import dataclass, field, replace
from typing import Any

from clansqt.core.settings import Settings, option

VIEW_TITLES = {
    "tree": "Tree",
    "network": "Split network",
    "scaling": "Scaling",
    "geography": "Geography",
    "time": "Time",
    "matrix": "Matrix",
    "separation": "Separation test",
}
"""Each name is also the field of `Views` that holds the view's settings."""

VIEW_NAMES = ("map", *VIEW_TITLES)


@dataclass(frozen=True)
class TreeSettings(Settings):
    shape: str = option(
        "rectangular",
        "Shape",
        "How the tree is drawn.",
        choices={"rectangular": "Rectangular", "radial": "Radial", "unrooted": "Unrooted"},
    )
    outgroup: str | None = option(
        None,
        "Outgroup",
        "The item or group to root the tree on, or several between commas. "
        "Without one, the root is the midpoint of the longest path.",
        of=str,
        control="item",
        unset="None: midpoint",
    )


@dataclass(frozen=True)
class BootstrapSettings(Settings):
    replicates: int = option(
        100, "Replicates", "How often the meanings or features are drawn anew.", limits=(1, 100_000)
    )
    seed: int = option(0, "Seed", "The same seed gives the same draws.", limits=(0, 2**31 - 1))


@dataclass(frozen=True)
class Support:
    """Bootstrap support. It is stored, so that a session shows it without the raw data."""

    tree: str
    """The digest of the unrooted tree that it belongs to."""
    replicates: int
    counts: tuple[int, ...]
    """For the branch above each node of that tree, the replicates that have it."""


@dataclass(frozen=True)
class NetworkSettings(Settings):
    outline: bool = option(False, "Outline only", "Draw the network's rim without the boxes inside it.")


@dataclass(frozen=True)
class ScalingSettings(Settings):
    across: int = option(1, "Across", "The axis that runs from left to right.", limits=(1, 10), flag="x_axis")
    up: int = option(2, "Up", "The axis that runs upwards.", limits=(1, 10), flag="y_axis")


@dataclass(frozen=True)
class GeographySettings(Settings):
    centre: str | None = option(
        None,
        "Centre",
        "The ocean in the middle of the map. Automatic keeps the items together.",
        of=str,
        choices={"atlantic": "Atlantic", "pacific": "Pacific"},
    )
    latitude: str | None = option(None, "Latitude", "The column of degrees north.", of=str, control="attribute")
    longitude: str | None = option(None, "Longitude", "The column of degrees east.", of=str, control="attribute")


@dataclass(frozen=True)
class TimeSettings(Settings):
    date: str | None = option(
        None, "Date", "The column of dates, such as 1605, -200 or 200 BC.", of=str, control="attribute"
    )
    reference: str | None = option(
        None,
        "Reference",
        "The item that distances are measured from. Without one, the oldest.",
        of=str,
        control="item",
        unset="The oldest",
    )


@dataclass(frozen=True)
class MatrixSettings(Settings):
    order: str = option(
        "tree",
        "Order",
        "The order of the rows and columns.",
        choices={"tree": "By tree", "group": "By group", "file": "As in the file"},
    )


@dataclass(frozen=True)
class SeparationSettings(Settings):
    shuffles: int = option(10_000, "Shuffles", "How often the group labels are shuffled.", limits=(1, 1_000_000))
    seed: int = option(0, "Seed", "The same seed gives the same shuffles.", limits=(0, 2**31 - 1))


VIEW_SETTINGS: dict[str, type[Settings]] = {
    "tree": TreeSettings,
    "network": NetworkSettings,
    "scaling": ScalingSettings,
    "geography": GeographySettings,
    "time": TimeSettings,
    "matrix": MatrixSettings,
    "separation": SeparationSettings,
}


@dataclass(frozen=True)
class Views:
    open: tuple[str, ...] = ()
    tree: TreeSettings = field(default_factory=TreeSettings)
    network: NetworkSettings = field(default_factory=NetworkSettings)
    scaling: ScalingSettings = field(default_factory=ScalingSettings)
    geography: GeographySettings = field(default_factory=GeographySettings)
    time: TimeSettings = field(default_factory=TimeSettings)
    matrix: MatrixSettings = field(default_factory=MatrixSettings)
    separation: SeparationSettings = field(default_factory=SeparationSettings)
    support: Support | None = None
    front: str | None = None
    """The open view whose tab was in front when the session was saved."""

    def adjusted(self, name: str, **options: Any) -> "Views":
        """With some options of one view changed."""
        return replace(self, **{name: replace(getattr(self, name), **options)})
