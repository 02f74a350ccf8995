"""Timing for the benchmarks."""

import subprocess
import sys
import time
from dataclasses import dataclass

# A process inherits its parent's peak memory, so commands are started and measured by a small one.
_LAUNCHER = r"""
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print("\0", time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


@dataclass(frozen=True)
class Timing:
    """Wall and CPU seconds, and what was returned. `peak_mb` is known for commands only."""

    wall: float
    cpu: float
    value: object = None
    peak_mb: float | None = None

    def __str__(self):
        memory = "" if self.peak_mb is None else f", {self.peak_mb:,.0f} MB"
        return f"{self.wall:.3g} s ({self.cpu:.3g} s CPU{memory})"


def measure(function, *arguments, runs=1, **options):
    """Call a function `runs` times and keep the run with the median wall time."""
    timings = []
    for _ in range(runs):
        wall, cpu = time.perf_counter(), time.process_time()
        value = function(*arguments, **options)
        timings.append(Timing(time.perf_counter() - wall, time.process_time() - cpu, value))
    return _median(timings)


def measure_command(*arguments, runs=1):
    """Run `python ARGUMENTS` in a new process, as `measure` does a function. The value is its output."""
    timings = []
    for _ in range(runs):
        command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
        output, _, figures = subprocess.check_output(command, text=True).rpartition("\0")
        wall, cpu, peak_kb = map(float, figures.split())
        timings.append(Timing(wall, cpu, output, peak_kb / 1024))
    return _median(timings)


def _median(timings):
    return sorted(timings, key=lambda timing: timing.wall)[len(timings) // 2]
