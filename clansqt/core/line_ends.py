"""The line ends of Windows and of old Macs."""

from typing import AnyStr


def with_line_feeds(text: AnyStr) -> AnyStr:
    """With a line feed for each line end. Text without carriage returns is not copied."""
    carriage_return, line_feed = ("\r", "\n") if isinstance(text, str) else (b"\r", b"\n")
    if carriage_return not in text:
        return text
    return text.replace(carriage_return + line_feed, line_feed).replace(carriage_return, line_feed)
