"""Opens each file with CLANS 2 and saves it as FILE.resaved. Prints the seconds of both, a line a file.

Runs in CLANS 2's own Python.
"""

import contextlib
import importlib
import sys
import time

from clans import config
from clans.clans.io.file_formats.clans_format import ClansFormat

for file in sys.argv[1:]:
    importlib.reload(config)
    with contextlib.redirect_stdout(sys.stderr):
        start, session = time.perf_counter(), ClansFormat()
        session.read_file(file)
        if not session.file_is_valid:
            sys.exit(session.error)
        session.fill_values()
        opened = time.perf_counter()
        session.write_full_file(file + ".resaved")
    print(opened - start, time.perf_counter() - opened)
