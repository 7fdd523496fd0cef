"""Sets the tests up if need be, and runs them: python3 packaging/test.py [PYTEST ARGS]"""

import shutil
import sys

from environment import ROOT, prepare, python

PROGRAMS = {"Xvfb": "xvfb", "xauth": "xauth", "pdftoppm": "poppler-utils"}
VIRTUAL_SCREEN = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24"]


def main(arguments: list[str]) -> int:
    prepare("test", PROGRAMS)
    screen = ["env", "-u", "WAYLAND_DISPLAY", *VIRTUAL_SCREEN] if shutil.which("xvfb-run") else []
    return python("-m", "pytest", *arguments, wrapper=screen, cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
