"""Runs hgcn and its peers in turn, checks that they agree, and prints a table of ratios."""

import argparse
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from .harness import (
    Outcome,
    Settings,
    format_memory,
    format_time,
    print_header,
    print_row,
    run_apart,
)
from .rows import ROWS, Row


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"all by default: {', '.join(ROWS)}")
    parser.add_argument("--peer", default="", help="only the peers whose label has this text")
    parser.add_argument("--data", type=Path, default=os.environ.get("HGCN_DATA", "data"))
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--gpu", default="cuda", help="the device of the GPU rows")
    parser.add_argument("--quick", action="store_true", help="a fraction of the work, as a trial")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"unknown row {unknown.pop()}; the rows are {', '.join(ROWS)}")
    labels = [label for name in arguments.rows or ROWS for label in ROWS[name].peers]
    if not any(arguments.peer.lower() in label.lower() for label in labels):
        parser.error(f"no peer of these rows is called {arguments.peer}")
    if not (arguments.data / "hgcnmda").is_dir():
        parser.error(f"{arguments.data} lacks the papers' data; run `make data`, or give --data")
    return arguments


def compare(row: Row, settings: Settings, peer: str) -> list[str]:
    """Prints the row's lines and returns what disagreed."""

    def report(work: str, label: str, outcome: Outcome, peak: int, ratio: str) -> None:
        shown = [
            f"{name} {value:,}" if isinstance(value, int) else f"{name} {value:.4f}"
            for name, value in outcome.results.items()
            if isinstance(value, int | float)
        ]
        time = format_time(outcome.seconds)
        print_row(work, label, time, ratio, format_memory(peak), ", ".join(shown))

    if row.prepare:
        run_apart(row.prepare, settings, *row.arguments)
    ours, peak = run_apart(row.ours, settings, *row.arguments)
    report(row.title, "hgcn", ours, peak, "")
    faults = []
    for label, (function, *arguments) in row.peers.items():
        if peer.lower() not in label.lower():
            continue
        theirs, peak = run_apart(function, settings, *row.arguments, *arguments)
        report("", label, theirs, peak, f"{theirs.seconds / ours.seconds:.1f}x")
        found = row.disagreements(ours.results, theirs.results)
        faults += [f"{row.title}, {label}: {fault}" for fault in found]
    return faults


def main() -> None:
    arguments = parse_arguments()
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
        os.environ[name] = str(arguments.threads)
    os.environ["PYTHONWARNINGS"] = "ignore"  # Those of the peers would break up the table.
    print(f"{arguments.threads} threads{', a quick trial' if arguments.quick else ''}\n")
    print_header("Work", "Contender", "Time", "Ratio to hgcn", "Peak memory", "Result")
    faults = []
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(arguments.data, Path(scratch), arguments.threads, quick=arguments.quick)
        for row in (ROWS[name] for name in arguments.rows or ROWS):
            if not row.needs_gpu:
                faults += compare(row, settings, arguments.peer)
            elif run_apart("torch_peer.has_device", arguments.gpu)[0]:
                faults += compare(row, replace(settings, device=arguments.gpu), arguments.peer)
            else:
                print_row(row.title, "", "not run: no GPU", "", "", "")
    if faults:
        sys.exit("\n".join(["\nThe results disagree:", *faults]))
    print("\nThe results agree.")


if __name__ == "__main__":
    main()
