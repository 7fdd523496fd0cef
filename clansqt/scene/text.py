"""Text at its final place, and what else is drawn in pixels around a scene."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from clansqt.model.arrays import Colour
from clansqt.scene.layers import Layer

LINE_HEIGHT = 1.2


class Font(NamedTuple):
    family: str | None
    size: int
    """Pixels."""
    bold: bool = False
    italic: bool = False

    @property
    def height(self) -> float:
        return self.size * LINE_HEIGHT

    def smaller(self, by: int = 1) -> "Font":
        return self._replace(size=max(4, self.size - by))


Measure = Callable[[str, Font], float]
"""The width of a text in pixels."""


class Text(NamedTuple):
    text: str
    font: Font
    colour: Colour
    x: float
    y: float
    """With `x`, the middle of the text."""
    width: float
    degrees: float = 0.0
    """Clockwise."""
    backed: bool = False
    """Set off from what lies beneath."""
    leader: tuple[float, ...] | None = None
    """The ends of a line from what the text names to the text."""


@dataclass
class Overlay:
    """Layers whose positions are pixels, under texts."""

    layers: list[Layer] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)


@dataclass(frozen=True)
class Typesetter:
    font: Font
    measure: Measure

    def at(self, text: str, x: float, y: float, colour: Colour, *, align: float = 0, degrees: float = 0) -> Text:
        """`align` is the share of the text that lies left of `x`."""
        width = self.width(text)
        return Text(text, self.font, colour, x + (0.5 - align) * width, y, width, degrees)

    def width(self, text: str) -> float:
        return self.measure(text, self.font)

    def using(self, font: Font) -> "Typesetter":
        return Typesetter(font, self.measure)

    def cut(self, text: str, width: float) -> str:
        kept = len(text)
        while kept > 1 and (needed := self.width(text)) > width:
            kept = max(1, min(kept - 1, int(kept * width / needed)))
            text = text[:kept].rstrip() + "…"
        return text

    def wrapped(self, text: str, width: float) -> list[str]:
        lines: list[str] = []
        for paragraph in text.splitlines():
            first = len(lines)
            for word in paragraph.split():
                if len(lines) > first and self.width(f"{lines[-1]} {word}") <= width:
                    lines[-1] += f" {word}"
                else:
                    lines.append(self.cut(word, width))
        return lines


def shortened(text: str, longest: int) -> str:
    """One line of at most `longest` characters, without control characters."""
    line = " ".join(text[: 4 * longest].split())
    if not line.isprintable():
        line = "".join(letter for letter in line if letter >= " " and letter not in "\x7f\ufffe\uffff")
    return line if len(line) <= longest else line[: longest - 1].rstrip() + "…"
