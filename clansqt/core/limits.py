"""The size limits, and the refusals past them. A count is checked here before anything is allocated."""

from os import PathLike

from clansqt.core.errors import UserError

MAX_ITEMS = 5_000_000
MAX_PAIRS = 400_000_000
MAX_CELLS = 200_000_000
"""In a table of raw data, such as languages × features, however many of them are empty."""
MAX_BYTES = 16 << 30
MAX_LINE_BYTES = 128 << 20
FREELY_UNPACKED_BYTES = 256 << 20
MAX_PACKING_RATIO = 100
"""Past `FREELY_UNPACKED_BYTES`. Real data packs 3 to 20 times, an archive made to fill memory 1,000."""
MAX_ARCHIVE_MEMBERS = 100_000

Place = str | PathLike[str] | None


def check_items(count: int, path: Place = None, line: int | None = None) -> None:
    if count > MAX_ITEMS:
        raise UserError(f"{count:,} items are more than the limit of {MAX_ITEMS:,}.", path, line)


def check_pairs(count: int, path: Place = None, line: int | None = None) -> None:
    if count > MAX_PAIRS:
        advice = "Use a stricter cutoff in the search, or fewer items."
        raise UserError(f"{count:,} pairs are more than the limit of {MAX_PAIRS:,}. {advice}", path, line)


def check_cells(items: int, columns: int, what: str, advice: str = "Use fewer of either.") -> None:
    if items * columns > MAX_CELLS:
        raise UserError(f"{items:,} items × {columns:,} {what} are more than the limit of {MAX_CELLS:,}. {advice}")


def check_line(length: int, path: Place = None) -> None:
    if length > MAX_LINE_BYTES:
        raise UserError(f"A line is longer than the limit of {MAX_LINE_BYTES >> 20} MB.", path)


def most_unpacked(stored: float) -> float:
    """How far so many bytes on disk may grow."""
    return max(FREELY_UNPACKED_BYTES, MAX_PACKING_RATIO * stored)


def check_bytes(unpacked: int, stored: float, path: Place = None) -> None:
    """`stored` is what the `unpacked` bytes take on disk."""
    if unpacked > MAX_BYTES:
        raise UserError(f"The file holds more than the limit of {MAX_BYTES >> 30} GB.", path)
    if unpacked > most_unpacked(stored):
        raise UserError(
            f"The archive unpacks to more than the limit of {MAX_PACKING_RATIO} times its size. "
            "If it holds real data, unpack it yourself and open the result.",
            path,
        )


def check_archive_members(count: int, path: Place = None) -> None:
    if count > MAX_ARCHIVE_MEMBERS:
        raise UserError(f"The archive holds more than the limit of {MAX_ARCHIVE_MEMBERS:,} files.", path)
