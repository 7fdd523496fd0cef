"""How the map looks."""

from dataclasses import dataclass

from clansqt.core.settings import Settings, option


@dataclass(frozen=True)
class Style(Settings):
    colour_by: str | None = option(
        None, "Colour by", "Colour points by a number, not by group.", of=str, control="numeric attribute"
    )
