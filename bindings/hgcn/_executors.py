"""Sends the fits of an evaluation to a Dask client or a `concurrent.futures` executor."""

import fcntl
import functools
import hashlib
import itertools
import os
import queue
import tempfile
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from . import _native
from ._errors import InputError
from ._running import POLL_SECONDS
from ._settings import Config

Done = Callable[[int, Any], None]
Dispatch = Callable[[bytes, list[str], Done], None]


def dispatcher(executor: Any, config: Config, monitor: _native.Monitor) -> Dispatch | None:
    """What the library calls with the study and the jobs that are not finished yet."""
    if executor is None:
        return None
    if not hasattr(executor, "submit"):
        raise InputError("executor: expected a Dask client or a concurrent.futures executor")
    settings = {
        key: config.settings[key]
        for key in ("device", "cache")
        if config.settings.get(key) is not None
    }
    # The executor decides how many fits run side by side.
    settings["threads"] = config.settings.get("threads") or 1

    def dispatch(study: bytes, jobs: list[str], done: Done) -> None:
        pool, shipped = _ship(executor, study)
        key = hashlib.sha256(study).hexdigest()
        finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        positions: dict[Future[Any], int] = {}
        try:
            for position, job in enumerate(jobs):
                monitor.check_cancelled()
                future = pool.submit(run_job, key, shipped, job, settings)
                positions[future] = position
                future.add_done_callback(finished.put)
            while positions:
                future = _next_finished(finished, monitor)
                result, notes = future.result()
                for note in notes:
                    monitor.note(note)
                done(positions.pop(future), result)
        finally:
            for future in positions:
                future.cancel()

    return dispatch


def _ship(executor: Any, study: bytes) -> tuple[Any, Any]:
    """A `concurrent.futures` executor, and what stands for the study in its calls."""
    if not hasattr(executor, "get_executor"):
        return executor, study
    # As a task, the study travels once to each worker, and the scheduler can send it again.
    # Scattered data would be lost with the worker that held it.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return executor.get_executor(pure=False), executor.submit(bytes, study, pure=False)


def _next_finished(
    finished: "queue.SimpleQueue[Future[Any]]", monitor: _native.Monitor
) -> Future[Any]:
    while True:
        monitor.check_cancelled()
        try:
            return finished.get(timeout=POLL_SECONDS)
        except queue.Empty:
            continue


# A worker keeps the last study, and with it all the work that fits share, such as node2vec.
_runners: dict[str, _native.JobRunner] = {}
_runners_lock = threading.Lock()


def run_job(key: str, study: bytes, job: str, settings: dict[str, Any]) -> tuple[Any, list[str]]:
    """Runs on a worker."""
    with _runners_lock:
        if key not in _runners:
            _runners.clear()
            _runners[key] = _native.JobRunner(study)
        runner = _runners[key]
        if settings.get("device", "auto") in ("auto", "cuda") and (gpus := _native.gpu_count()) > 1:
            settings = {**settings, "device": f"cuda:{worker_slot() % gpus}"}
    monitor = _native.Monitor()
    return runner.run(job, settings, monitor), monitor.take_notes()


@functools.cache
def worker_slot() -> int:
    """The lowest number that no other living worker with the same GPUs holds on this machine."""
    gpus = hashlib.sha256(os.environ.get("CUDA_VISIBLE_DEVICES", "").encode()).hexdigest()[:8]
    for slot in itertools.count():
        lock = Path(tempfile.gettempdir(), f"hgcn-{os.getuid()}-{gpus}-{slot}.lock")
        # The descriptor stays open, so the system frees the slot when the worker ends.
        descriptor = os.open(lock, os.O_CREAT | os.O_RDONLY | os.O_NOFOLLOW, 0o600)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except BlockingIOError:
            os.close(descriptor)
    return slot
