"""The entry point. A subcommand's module is imported only when it is called."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from clansqt.core.errors import OUT_OF_MEMORY, UserError
from clansqt.core.version import VERSION

COMMANDS = {
    "info": "summarise a file",
    "layout": "settle a map, or run classic rounds",
    "compare": "turn raw data into pair values",
    "align": "link the words of two parallel texts",
    "cluster": "add clusters as groups",
    "group": "add groups from names, a column, a cluster file, another map or NCBI taxonomy",
    "tree": "write a neighbour-joining tree",
    "network": "write a NeighborNet",
    "separation": "test whether the groups are separated",
    "export": "write a picture or another format",
    "shortcut": "add the launcher and the .clans file type",
}
"""Each is a module here, with `configure(parser)` and `run(arguments)`."""


def main(words: Sequence[str]) -> int:
    try:
        return _dispatch(list(words))
    except UserError as error:
        print(f"clansqt: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print(f"clansqt: {OUT_OF_MEMORY}", file=sys.stderr)
        return 1
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain once more on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130


def run_program() -> None:
    """`main`, for a process of its own."""
    # The interpreter's last collection would spend a tenth of a second on numba's objects.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe cannot hold every name.
        sys.stdout.reconfigure(errors="backslashreplace")
    words = sys.argv[1:]
    if _is_classic_call(words) or COMMANDS.keys() & words[:1]:
        import signal

        # A job scheduler's stop then cleans up drafts and search programs, as Ctrl+C does.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.exit(main(words))


def _is_classic_call(words: Sequence[str]) -> bool:
    return bool(words) and words[0].startswith("-") and words[0] not in ("-h", "--help", "--version", "--")


def _dispatch(words: list[str]) -> int:
    if words and words[0] in COMMANDS:
        from clansqt.cli.flags import short_usage
        from clansqt.cli.terminal import showing_progress

        command = import_module(f"clansqt.cli.{words[0]}")
        parser = argparse.ArgumentParser(f"clansqt {words[0]}", description=command.__doc__)
        command.configure(parser)
        parser.usage = short_usage(parser)
        arguments = parser.parse_args(words[1:])
        with showing_progress():
            command.run(arguments)
    elif _is_classic_call(words):
        from clansqt.cli import pipelines

        pipelines.run(words)
    else:
        _refuse_mistyped_command(words)
        files = _window_parser().parse_args(words).files
        from clansqt.gui.application import run_window

        return run_window(files)
    return 0


def _refuse_mistyped_command(words: Sequence[str]) -> None:
    if words and words[0].isalpha() and not os.path.lexists(words[0]):
        raise UserError(f"“{words[0]}” is neither a file nor a command. The commands are: {', '.join(COMMANDS)}.")


def _window_parser() -> argparse.ArgumentParser:
    commands = "".join(f"  {name:<12}{purpose}\n" for name, purpose in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "clansqt",
        usage="clansqt [FILE ...] | clansqt COMMAND ...",
        description="Cluster maps from pairwise similarities. Without a command, opens the window.",
        epilog=f"commands (see clansqt COMMAND --help):\n{commands}\n"
        "The headless calls of Java CLANS and CLANS 2 work too:\n"
        "  clansqt -load IN -saveto OUT -dorounds N",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="a map, data files or a folder")
    parser.add_argument("--version", action="version", version=f"clansqt {VERSION}")
    return parser
