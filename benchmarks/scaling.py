"""Times every command, model, sampler and split on simulated studies, with peak memory."""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path

from .cases import STUDIES, Case, all_cases, simulate
from .harness import format_memory, format_time, print_header, print_row, run_apart

BAD_INPUT = 2
PYTHON_PROGRAM = f"""
import sys, hgcn
def study():
    return hgcn.Study.from_config("config.yaml", set={{"compare": []}})
try:
    exec(sys.argv[1])
except hgcn.InputError as error:
    print(error, file=sys.stderr)
    sys.exit({BAD_INPUT})
"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=["*"], help="patterns, such as '*-fusion'")
    parser.add_argument("--studies", nargs="+", choices=STUDIES, default=list(STUDIES))
    fronts = ["command", "python"]
    parser.add_argument("--through", nargs="+", choices=fronts, default=fronts)
    parser.add_argument("--command", type=Path, default="build/bin/hgcn")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the studies and models")
    parser.add_argument("--limit", type=float, default=600, help="seconds allowed for each run")
    return parser.parse_args()


def measure(words: list[str], folder: Path, cached: bool, limit: float) -> str:
    """Wall time, CPU time and peak memory. A refusal for want of memory is a result too."""
    shutil.rmtree(folder / "results", ignore_errors=True)  # Or the run would resume.
    if not cached:
        shutil.rmtree(folder / "cache", ignore_errors=True)
    environment = {**os.environ, "HGCN_CACHE": str(folder / "cache")}
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            words, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=errors
        )
        alarm = threading.Timer(limit, os.kill, (process.pid, signal.SIGKILL))
        alarm.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            alarm.cancel()
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        message = errors.read()
    if seconds >= limit:
        return f"stopped after {format_time(limit)}"
    if process.returncode == BAD_INPUT and "of memory" in message:
        return f"refused in {format_time(seconds)}"
    if process.returncode != 0:
        print(message, file=sys.stderr)
        return "failed"
    cpu = format_time(usage.ru_utime + usage.ru_stime)
    return f"{format_time(seconds)}, CPU {cpu}, {format_memory(usage.ru_maxrss * 1024)}"


def run_case(arguments: argparse.Namespace, folder: Path, name: str, case: Case) -> bool:
    words = {
        "command": [str(arguments.command.absolute()), *case.command],
        "python": [sys.executable, "-c", PYTHON_PROGRAM, case.python],
    }
    cells = [
        measure(words[front], folder, case.cached, arguments.limit) for front in arguments.through
    ]
    print_row(folder.name, name, *cells)
    return "failed" not in cells


def choose_nodes(folder: Path) -> tuple[str, str]:
    """A disease with about five links and one of its miRNAs. Also lists genes for a new disease."""

    def pairs(file: str) -> list[list[str]]:
        with (folder / file).open() as lines:
            return [line.split()[:2] for _, line in zip(range(5000), lines, strict=False)][1:]

    links = pairs("links.tsv")
    degrees = Counter(row for row, _ in links)
    row, column = min(links, key=lambda link: abs(degrees[link[0]] - 5))
    genes = {gene for _, gene in pairs("disease_gene.tsv")[:20]}
    (folder / "new_genes.txt").write_text("\n".join(sorted(genes)))
    return row, column


def main() -> None:
    arguments = parse_arguments()
    models, _ = run_apart("ours.model_names")
    print_header("Study", "Work", *(front.capitalize() for front in arguments.through))
    passed = True
    with tempfile.TemporaryDirectory() as scratch:
        for study in arguments.studies:
            folder = Path(arguments.keep or scratch).absolute() / study
            folder.mkdir(parents=True, exist_ok=True)
            if not (folder / "config.yaml").exists():
                passed &= run_case(arguments, folder, "simulate", simulate(STUDIES[study]))
            for name, case in all_cases(models, *choose_nodes(folder)).items():
                if any(fnmatch(name, pattern) for pattern in arguments.cases):
                    passed &= run_case(arguments, folder, name, case)
    sys.exit(0 if passed else "Some runs failed.")


if __name__ == "__main__":
    main()
