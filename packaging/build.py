"""Builds the self-contained application for this system into dist/: python3 packaging/build.py"""

import sys

from environment import ROOT, prepare, python

if __name__ == "__main__":
    prepare("bundle", {"objdump": "binutils"})
    sys.exit(python(ROOT / "packaging" / "installers.py"))
