"""The size and kind of an exported picture."""

from dataclasses import dataclass, replace

from clansqt.core.settings import Settings, option

MILLIMETRES_AN_INCH = 25.4
_LENGTHS = (0.1, 32_000)


@dataclass(frozen=True)
class Figure(Settings):
    width: float | None = option(
        None,
        "Width",
        "The figure's width; automatic is 180 mm, two journal columns.",
        of=float,
        limits=_LENGTHS,
    )
    height: float | None = option(
        None,
        "Height",
        "The figure's height; automatic keeps the shape of the view.",
        of=float,
        limits=_LENGTHS,
    )
    unit: str = option(
        "px",
        "Unit",
        "The unit of width and height.",
        choices={"px": "Pixels", "mm": "Millimetres", "in": "Inches"},
    )
    dpi: int = option(
        300,
        "Resolution (dpi)",
        "Pixels an inch, also of the rasterised parts of SVG and PDF.",
        limits=(36, 2400),
    )
    magnify: float = option(
        1.0, "Magnify", "Enlarges text, points and lines relative to the whole picture.", limits=(0.1, 10)
    )
    legend: bool = option(True, "Legend", "Explain the colours and sizes beside the picture.")
    caption: bool = option(True, "Caption", "Keep the small print under the picture, where the view has any.")
    transparent: bool = option(False, "Transparent background", "Leave the background out. Not for JPEG.")
    dark: bool = option(False, "Dark theme", "Light on dark, unless the map sets its own background.")

    def inches(self, length: float) -> float:
        return length / {"px": self.dpi, "mm": MILLIMETRES_AN_INCH, "in": 1}[self.unit]

    def in_unit(self, unit: str) -> "Figure":
        """The same size, measured in another unit."""
        factor, digits = self.inches(1) / replace(self, unit=unit).inches(1), {"px": 0, "mm": 1, "in": 2}[unit]
        width, height = (
            length and min(max(round(length * factor, digits), _LENGTHS[0]), _LENGTHS[1])
            for length in (self.width, self.height)
        )
        return replace(self, width=width, height=height, unit=unit)
