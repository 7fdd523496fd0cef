"""Work that runs beside the GUI thread."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from clansqt.core.progress import Cancelled, Pace, watched


class Job(QThread):
    """Runs `work()`. Its callbacks are called on the GUI thread, and never after Cancel."""

    def __init__(
        self,
        label: str | None,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object],
        must_finish: bool,
    ):
        super().__init__()
        self.label = label
        self.must_finish = must_finish
        self.text = f"{label}…"
        self.share: float | None = None
        self.cancelled = False
        self.afterwards: list[Callable[[], object]] = []
        """Called when the job is over, however it ended."""
        self._work, self._done, self._failed = work, done, failed
        self._outcome: Callable[[], object] | None = None
        self._pace = Pace()

    def cancel(self) -> None:
        self.cancelled = True

    def run(self) -> None:
        try:
            with watched(self._watch):
                result = self._work()
            self._outcome = partial(self._done, result)
        except Cancelled:
            pass
        except Exception as error:
            self._outcome = partial(self._failed, error)

    def _watch(self, stage: str, share: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        if text := self._pace.describe(stage, share):
            self.text, self.share = text, share

    def deliver(self) -> None:
        outcome, afterwards = self._outcome, self.afterwards
        # The callbacks hold whole documents, which should not wait for the cycle collector.
        del self._work, self._outcome, self.afterwards
        try:
            # A save that Cancel came too late for has happened, and must be known.
            if outcome and (self.must_finish or not self.cancelled):
                outcome()
        finally:
            del self._done, self._failed
            for callback in afterwards:
                callback()


class Jobs(QObject):
    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject):
        super().__init__(parent)
        self.running: list[Job] = []
        self._closed = False

    def start(
        self,
        label: str | None,
        work: Callable[[], Any],
        done: Callable[[Any], object] = lambda _: None,
        failed: Callable[[Exception], object] | None = None,
        *,
        must_finish: bool = False,
    ) -> Job:
        """A job with a label shows in the status bar, with progress and Cancel.

        Closing the window waits for a job that `must_finish`, and cancels the others.
        """
        job = Job(label, work, done, failed or self.failed.emit, must_finish)
        if not self._closed:
            job.finished.connect(self._deliver_finished)
            self.running.append(job)
            job.start()
            if label:
                self.changed.emit()
        return job

    def _deliver_finished(self) -> None:
        job = self.sender()
        if isinstance(job, Job) and job in self.running:
            job.wait()
            self.running.remove(job)
            if job.label:
                self.changed.emit()
            job.deliver()

    def close(self) -> None:
        self._closed = True
        running, self.running = self.running, []
        for job in running:
            if not job.must_finish:
                job.cancel()
        for job in running:
            job.wait()


class Latest:
    """Serves one request at a time. Of those that arrive meanwhile only the newest is kept."""

    def __init__(self, jobs: Jobs, label: str | None = None):
        self._jobs, self._label = jobs, label
        self._job: Job | None = None
        self._waiting: tuple[Any, ...] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def request(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """The request in hand still delivers its result; call `cancel` first if that is of no use."""
        self._waiting = work, done, failed
        if self._job is None:
            self._next()

    def cancel(self) -> None:
        self._waiting = None
        if self._job:
            self._job.cancel()

    def _next(self) -> None:
        waiting, self._waiting, self._job = self._waiting, None, None
        if waiting:
            self._job = self._jobs.start(self._label, *waiting)
            self._job.afterwards.append(self._next)
