"""Flags made from settings."""

import argparse
from typing import Any

from clansqt.core.settings import Settings


def add_flags(parser: argparse._ActionsContainer, settings: type[Settings]) -> None:
    """One flag an option. Flags that the parser already has are shared."""
    for name, option in settings.options().items():
        flag = "--" + (option.flag or name).replace("_", "-")
        if flag in parser._option_string_actions:
            continue
        details: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
        if option.type is not bool:
            metavar = None if option.choices else {int: "N", float: "X"}.get(option.type, "TEXT")
            details = {"type": option.type, "choices": option.choices, "metavar": metavar}
        parser.add_argument(flag, dest=name, help=option.help.replace("%", "%%"), **details)


def short_usage(parser: argparse.ArgumentParser) -> str:
    """Only what is required. Dozens of options would bury the error that follows a usage line."""
    required = sorted((each for each in parser._actions if each.required), key=lambda each: bool(each.option_strings))
    words = (" ".join([*each.option_strings[:1], str(each.metavar)]) for each in required)
    return " ".join(["%(prog)s", *words, "[options]"])


def given(arguments: argparse.Namespace, settings: type[Settings]) -> dict[str, Any]:
    """The options that were set on the command line."""
    values = {name: getattr(arguments, name) for name in settings.options()}
    return {name: value for name, value in values.items() if value is not None}
