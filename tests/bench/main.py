"""Measure the rows that ROWS names, RUNS times each, and print medians against the targets."""

import operator
import os
import shutil
import signal
import statistics
import sys
import tempfile
import time
from pathlib import Path

import default_rows
import rows
import running

TARGETS = rows.TARGETS | default_rows.TARGETS
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge}


def print_figures(runs, targets):
    medians = {name: statistics.median(run[name] for run in runs) for name in runs[0]}
    for name, median in medians.items():
        each = " ".join(f"{run[name]:.2f}" for run in runs)
        print(f"  {name:<40}{median:9.2f}" + (f"  of {each}" if len(runs) > 1 else ""))
    for name, divisor, comparison, bound in targets:
        value = medians[name] / (medians[divisor] if divisor else 1)
        label = f"{name.rsplit(', ', 1)[0]} / {divisor.rsplit(', ', 1)[0]}" if divisor else name
        outcome = "met" if COMPARISONS[comparison](value, bound) else "MISSED"
        print(f"  {label:<40}{value:9.2f}  target {comparison} {bound}: {outcome}")


def measure(row, count):
    """False when there is no figure. The row's files are then left to be read."""
    scratch, start = Path(tempfile.mkdtemp(prefix=f"ct-bench-{row.__name__}-")), time.monotonic()
    print(f"\n{row.__name__}: {row.__doc__} (load {os.getloadavg()[0]:.1f})")
    try:
        runs = [row(scratch) for _ in range(count)]
    except Exception as cause:
        print(f"  NO FIGURE: {cause if isinstance(cause, running.NoFigure) else repr(cause)}")
        return False
    print_figures(runs, TARGETS[row])
    print(f"  measured in {time.monotonic() - start:.0f} s")
    shutil.rmtree(scratch, ignore_errors=True)
    return True


def main():
    known = {row.__name__: row for row in TARGETS}
    chosen = os.environ.get("ROWS", "").replace(",", " ").split() or list(known)
    count = os.environ.get("RUNS") or "3"
    if not set(chosen) <= set(known) or not count.isdecimal() or int(count) < 1:
        print(f"bench: RUNS is a number from 1, and ROWS any of: {' '.join(known)}", file=sys.stderr)
        return 2
    # Unwinding stops the servers and browsers.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    print(f"Medians of {count} on {os.cpu_count()} cores")
    if running.SCALE != 1:
        print(f"Sizes are {running.SCALE} times those named, so the targets do not apply")
    measured = [measure(known[name], int(count)) for name in chosen]
    return 0 if all(measured) else 1


sys.exit(main())
