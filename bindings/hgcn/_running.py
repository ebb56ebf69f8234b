"""Runs library calls so that Python can show their progress and interrupt them."""

import logging
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

from . import _native

Result = TypeVar("Result")

POLL_SECONDS = 0.1
_STOP_SECONDS = 0.5
_BAR_DELAY_SECONDS = 0.5

log = logging.getLogger("hgcn")


def run(work: Callable[[_native.Monitor], Result], progress: bool | None = None) -> Result:
    """Calls `work` on a thread of its own, and passes its progress and notes on from this one.

    Python handles signals only on its main thread, which inside the library could wait for other
    threads for long. A new thread is also free of the caller's Torch modes, such as `no_grad`.
    """
    monitor = _native.Monitor()
    display = _Display(progress)
    thread = ThreadPoolExecutor(1, "hgcn")
    future = thread.submit(work, monitor)
    try:
        while not wait([future], POLL_SECONDS).done:
            display.update(monitor)
        display.update(monitor)
        return future.result()
    finally:
        # A step that cannot stop, such as one large factorisation, ends in the background.
        monitor.cancel()
        thread.shutdown(wait=bool(wait([future], _STOP_SECONDS).done))
        display.close()


class _Display:
    def __init__(self, progress: bool | None) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or (
                sys.stderr is not None and sys.stderr.isatty()
            )
        self._progress = progress
        self._bars: dict[str, Any] = {}

    def update(self, monitor: _native.Monitor) -> None:
        for note in monitor.take_notes():
            log.warning("%s", note)
        for task, (done, total) in monitor.take_progress().items() if self._progress else ():
            if task not in self._bars and done < total:
                self._bars[task] = _make_bar(task, total)
            if bar := self._bars.get(task):
                bar.total = total
                bar.update(done - bar.n)
                if done >= total:
                    self._bars.pop(task).close()

    def close(self) -> None:
        while self._bars:
            self._bars.popitem()[1].close()


def _make_bar(task: str, total: int) -> Any:
    with warnings.catch_warnings():
        # Without ipywidgets, tqdm draws with text, which serves as well.
        warnings.filterwarnings("ignore", "IProgress not found")
        from tqdm.auto import tqdm
    return tqdm(desc=task, total=total, leave=False, delay=_BAR_DELAY_SECONDS)
