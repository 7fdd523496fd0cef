"""Counts and long texts in messages."""


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def and_more(count: int) -> str:
    """The end of a list that leaves `count` entries out, if it leaves out any."""
    return f" and {count:,} more" if count > 0 else ""


def cut_short(text: str, kept: int) -> str:
    return text if len(text) <= kept else f"{text[:kept]}…"
