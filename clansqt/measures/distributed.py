"""Many tasks over shared data, on this machine's cores or on a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from clansqt.core.errors import UserError
from clansqt.core.progress import in_blocks

if TYPE_CHECKING:
    from clansqt.measures.dask_cluster import Cluster

S = TypeVar("S")
T = TypeVar("T")

_cluster: ContextVar["Cluster | None"] = ContextVar("cluster", default=None)


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Inside this block, `spread` uses the Dask scheduler at `address`. None means this machine.

    The address is no setting of a measure, so that no session file can name a machine to connect to.
    """
    if address is None:
        yield
        return
    try:
        from clansqt.measures.dask_cluster import connected
    except ModuleNotFoundError as error:
        raise UserError("A scheduler needs Dask. Install it with: pip install 'clansqt[cluster]'") from error
    with connected(address) as cluster:
        token = _cluster.set(cluster)
        try:
            yield
        finally:
            _cluster.reset(token)


def spread(stage: str, total: int, block: int, work: Callable[[S, int, int], T], shared: S) -> Iterator[T]:
    """Yield `work(shared, start, stop)` for each block of `range(total)`, in order.

    A worker gets `work` and `shared` once, and two numbers for each task. So `work` is a module-level
    function, safe to run on several threads and to run again, and `shared` and the results pickle.
    """
    cluster = _cluster.get()
    run = cluster.in_blocks if cluster else in_blocks
    return run(stage, total, block, partial(work, shared))
