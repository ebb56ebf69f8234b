"""What the driver and the contenders share: settings, timing, and running in a fresh process."""

import importlib
import multiprocessing
import pickle
import re
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Settings:
    #: The folder that holds hgcnmda/ and lncrnasnp/.
    data: Path
    #: Where inputs are left for the contenders.
    scratch: Path
    threads: int
    device: str = "cpu"
    #: Do a fraction of the work, to try the benchmark itself.
    quick: bool = False

    @property
    def protein_network(self) -> Path:
        return self.data / "hgcnmda" / "bio-ppi.csv"

    def save(self, name: str, value: Any) -> None:
        (self.scratch / name).write_bytes(pickle.dumps(value))

    def load(self, name: str) -> Any:
        return pickle.loads((self.scratch / name).read_bytes())


@dataclass(frozen=True)
class Outcome:
    seconds: float
    #: The results that must agree between contenders, by name.
    results: dict[str, Any]


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The median wall time of `work`, and its last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def run_apart(function: str, *arguments: Any) -> tuple[Any, int]:
    """Calls "module.function" of `contenders` in a new process; gives its result and peak bytes."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_call, function, *arguments).result()


def _call(function: str, *arguments: Any) -> tuple[Any, int]:
    module, name = function.split(".")
    result = getattr(importlib.import_module(f"benchmarks.contenders.{module}"), name)(*arguments)
    # Unlike getrusage, this does not start from the parent's peak.
    peak = re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())[0]
    return result, int(peak) * 1024


def print_row(*cells: str) -> None:
    """One row of a Markdown table."""
    print("|", " | ".join(cells), "|", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print_row(*["---"] * len(cells))


def format_time(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def format_memory(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"
