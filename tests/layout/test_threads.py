import os
import subprocess
import sys
import threading
from pathlib import Path

from clansqt.layout.threads import share

SCRIPT = """
import hashlib
from concurrent.futures import ThreadPoolExecutor
from clansqt.workflows.layout import run_rounds, settle
from tests.benchmarks.networks import network

documents = [network("families", 2500, 90_000, dims=2), network("families", 1000), network("hubs", 1500, 9000)]
with ThreadPoolExecutor(3) as pool:
    for document in pool.map(lambda document: run_rounds(settle(document, seed=4), 5), documents):
        print(hashlib.sha256(document.positions).hexdigest())
"""


def digests(**settings):
    root = Path(__file__).parents[2]
    return subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=root, env=os.environ | settings).split()


def test_a_seed_gives_the_same_maps_at_any_thread_count_while_runs_overlap():
    alone = digests(NUMBA_NUM_THREADS="1")
    assert len(set(alone)) == 3
    assert digests(NUMBA_NUM_THREADS="5", CLANSQT_CORES="5", NUMBA_THREADING_LAYER="workqueue") == alone


def test_a_random_start_needs_no_numba():
    script = """
import sys
from clansqt.workflows.layout import scattered
from tests.support.documents import families
assert abs(scattered(families(), 1).positions).max() <= 1
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True)


def test_a_helper_that_comes_late_is_not_waited_for():
    started, release, calls = threading.Event(), threading.Event(), []

    def occupy(tickets):
        if threading.current_thread() is busy:
            started.wait()
        else:
            started.set()
            release.wait()

    busy = threading.Thread(target=share, args=(2, occupy))
    busy.start()
    started.wait()
    share(2, calls.append)
    assert busy.is_alive()
    release.set()
    busy.join()
    assert len(calls) == 1
