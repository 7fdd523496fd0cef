"""Sets clansqt up if need be, and runs it: python3 packaging/run.py [ARGS]

Without arguments it opens an example or, without a display, settles that and writes a picture.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from environment import ROOT, prepare, python


def main(arguments: list[str]) -> int:
    prepare()
    if arguments:
        return python("-m", "clansqt", *arguments)
    folder = ROOT / "resources" / "examples"
    example = folder / json.loads((folder / "examples.json").read_bytes())[0]["file"]
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return python("-m", "clansqt", example)
    picture = Path("clansqt-example.png").absolute()
    with tempfile.TemporaryDirectory() as scratch:
        settled = Path(scratch, "settled.clans")
        status = python("-m", "clansqt", "layout", example, "--seed", "1", "-o", settled)
        status = status or python("-m", "clansqt", "export", settled, "-o", picture)
    if not status:
        print(f"There is no display, so the example was settled and drawn to {picture}")
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
