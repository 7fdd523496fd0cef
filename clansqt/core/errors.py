"""Errors that the user can act on."""

from os import PathLike

OUT_OF_MEMORY = "There is not enough memory for this. Close other programs, or work on fewer items."


class UserError(Exception):
    """Says what is wrong, where, and what to do. It is shown as it is, without a traceback."""

    def __init__(self, message: str, path: str | PathLike[str] | None = None, line: int | None = None):
        super().__init__(message, path, line)
        self.message = message
        self.path = path
        self.line = line

    def __str__(self) -> str:
        if self.path is None:
            return self.message
        place = f"{self.path}, line {self.line}" if self.line else f"{self.path}"
        return f"{place}: {self.message}"
