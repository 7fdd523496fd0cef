"""What a reader shows of its guesses, and what it asks where it cannot be sure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike

from clansqt.core.errors import UserError
from clansqt.formats.reader import Reading
from clansqt.model.recipe import ReadOptions


@dataclass(frozen=True)
class Preview:
    """The corner of a table, and how it was understood."""

    decided: ReadOptions
    """With every answer that applies to this table filled in, and a role for each heading."""
    sheets: tuple[str, ...] = ()
    header: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    roles: Mapping[str, str] = field(default_factory=dict)
    """The roles that a column can have in this arrangement, with their labels."""


@dataclass(frozen=True)
class TableReading(Reading):
    preview: Preview | None = None


class Obstacle(UserError):
    """Stops reading, perhaps only until the user has seen how a table was understood and has corrected that."""

    preview: Preview | None = None


class Question(Obstacle):
    """Reading goes on once `ReadOptions.<option>` is one of the `answers`, which map to their labels."""

    def __init__(
        self,
        question: str,
        path: str | PathLike[str] | None,
        option: str,
        answers: Mapping[object, str],
        advice: str,
    ):
        """`advice` says how to answer on the command line."""
        super().__init__(f"{question} {advice}", path)
        self.question = question
        self.option = option
        self.answers = answers
