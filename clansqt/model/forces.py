"""The parameters of the force law. The flags are CLANS's own names for them."""

from dataclasses import dataclass

from clansqt.core.settings import Settings, option


@dataclass(frozen=True)
class Forces(Settings):
    dims: int = option(3, "Dimensions", "Lay the map out flat or in space.", choices={2: "2D", 3: "3D"})
    attraction: float = option(
        10.0, "Attraction", "How strongly edges pull their ends together.", limits=(0, 1e6), flag="attfactor"
    )
    repulsion: float = option(
        10.0, "Repulsion", "How strongly all points push each other apart.", limits=(0, 1e6), flag="repfactor"
    )
    gravity: float = option(
        1.0,
        "Gravity",
        "The pull towards the centre, which keeps unlinked clusters from drifting away.",
        limits=(0, 1e6),
        flag="minattract",
    )
    attraction_exponent: int = option(
        1,
        "Attraction exponent",
        "An edge's pull grows with its length to this power.",
        limits=(0, 8),
        flag="attvalpow",
    )
    repulsion_exponent: int = option(
        1,
        "Repulsion exponent",
        "The push between two points falls with their distance to this power.",
        limits=(0, 8),
        flag="repvalpow",
    )
    max_move: float = option(
        0.1, "Longest move", "Classic rounds: how far a point may move.", limits=(0, 1e6), flag="maxmove"
    )
    dampening: float = option(
        0.2, "Dampening", "Classic rounds: each move is multiplied by 2 minus this.", limits=(0, 2)
    )
    cooling: float = option(
        1.0, "Cooling", "Classic rounds: the temperature is multiplied by this each round.", limits=(0, 1)
    )
    temperature: float = option(
        1.0, "Temperature", "Classic rounds: scales every move.", limits=(0, 1e3), flag="currcool"
    )
