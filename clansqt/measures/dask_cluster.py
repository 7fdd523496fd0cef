"""Blocks of work on a Dask cluster. This is the only module that imports Dask."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, TypeVar
from uuid import uuid4

from distributed import Client, Future, KilledWorker, WorkerPlugin, get_worker

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.core.version import VERSION

T = TypeVar("T")

CONNECT_SECONDS = 10
_POLL_SECONDS = 0.25
_TASKS_A_THREAD = 4

# Dask would log a lost scheduler with a page of tracebacks, ahead of the error that says so.
logging.getLogger("distributed.client").addFilter(lambda record: not record.exc_info)


class _Work(WorkerPlugin):
    """The scheduler hands a plugin once to every worker, also to those that join or restart later.

    Scattered data would be lost with the workers that hold it.
    """

    def __init__(self, work: Callable[[int, int], Any]):
        self.version = VERSION
        self.work = work


def _run_block(name: str, start: int, stop: int) -> Any:
    plugin = get_worker().plugins.get(name)
    if not isinstance(plugin, _Work) or plugin.version != VERSION:
        raise UserError(f"A worker has another version of clansqt ({VERSION}). Use one on all machines.")
    return plugin.work(start, stop)


class Cluster:
    def __init__(self, client: Client, address: str):
        self._client = client
        self._address = address

    def in_blocks(self, stage: str, total: int, block: int, work: Callable[[int, int], T]) -> Iterator[T]:
        """As `core.progress.in_blocks`. Only a few tasks for each thread exist at any time."""
        if not total:
            return
        name = f"clansqt-{uuid4().hex}"
        starts = range(0, total, block)
        submitted = (
            self._client.submit(_run_block, name, start, min(start + block, total), key=f"{name}-{start}")
            for start in starts
        )
        ahead: deque[Future] = deque()
        threads, counted_at = 0, 0.0
        try:
            report("Sending the data to the workers")
            self._hand_out(_Work(work), name)
            for start in starts:
                while True:
                    if time.monotonic() - counted_at > _POLL_SECONDS:
                        threads, counted_at = sum(self._client.nthreads().values()), time.monotonic()
                    ahead.extend(islice(submitted, max(0, _TASKS_A_THREAD * max(threads, 1) - len(ahead))))
                    report(stage if threads else "Waiting for workers to join", start, total)
                    with suppress(TimeoutError):
                        result = ahead[0].result(_POLL_SECONDS)
                        break
                ahead.popleft()
                yield result
        except KilledWorker as error:
            raise UserError("One task ended several workers in turn. Give them more memory.") from error
        except ImportError as error:
            raise _not_installed(error) from error
        except (OSError, CancelledError) as error:
            raise UserError(f"The connection to the scheduler at {self._address} was lost.") from error
        finally:
            # A scheduler that is gone has nothing left to tidy, nor has a worker that never got the plugin.
            if self._client.status == "running":
                with suppress(OSError, ValueError, KeyError):
                    self._client.cancel(list(ahead))
                    self._client.unregister_worker_plugin(name)

    def _hand_out(self, work: _Work, name: str) -> None:
        try:
            self._client.register_plugin(work, name=name)
        except OSError:
            # A worker died just then. If it was the scheduler, this fails too.
            self._client.register_plugin(work, name=name)
        except Exception as error:
            # Dask passes a worker's failure to unpickle on as a plain Exception.
            raise _not_installed(error) from error


def _not_installed(error: Exception) -> UserError:
    return UserError(f"Every machine needs clansqt {VERSION}, but one reports: {error}.")


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    report("Connecting to the scheduler")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UserError(
            f"No Dask scheduler answers at “{address}”. Check that it is running, and give the address "
            "that `dask scheduler` prints, such as tcp://10.0.0.5:8786."
        ) from error
    with client:
        yield Cluster(client, address)
