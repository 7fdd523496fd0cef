"""Add clansqt to this user's application menu, and let it open .clans files."""

import argparse

from clansqt.workflows.shortcut import add_shortcut


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments."""


def run(arguments: argparse.Namespace) -> None:
    print(add_shortcut())
