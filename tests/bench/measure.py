"""Running one command for its wall time, CPU time and peak memory."""

import os
import shutil
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Words = Sequence[str | Path | int]
GNU_TIME = shutil.which("time")


class Skipped(Exception):
    """Something that a job needs is absent."""


class Failed(Exception):
    """A command did not succeed."""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def untuned_environment() -> dict[str, str]:
    """Without the overrides that keep OpenBLAS from choosing its best kernels."""
    overrides = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    return {name: value for name, value in os.environ.items() if name not in overrides}


def with_peak_memory(words: Words, folder: Path) -> list[str]:
    """A child of Python starts with Python's peak memory, so GNU time stands between them."""
    wrapper: Words = [GNU_TIME, "-f", "%M", "-o", folder / "peak"] if GNU_TIME else []
    return [str(word) for word in (*wrapper, *words)]


def finish(child: "subprocess.Popen[bytes]", folder: Path, seconds_since: float) -> Cost:
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - seconds_since
    child.returncode = os.waitstatus_to_exitcode(status)
    kilobytes = float((folder / "peak").read_text().split()[-1]) if GNU_TIME else float("nan")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def measure(words: Words, folder: Path, environment: Mapping[str, str]) -> Cost:
    """Runs in `folder`, where the command's output is left in `log`."""
    with open(folder / "log", "wb") as log:
        start = time.perf_counter()
        child = subprocess.Popen(
            with_peak_memory(words, folder),
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        cost = finish(child, folder, start)
    if child.returncode:
        ending = (folder / "log").read_text(errors="replace").strip()[-300:]
        raise Failed(f"{words[0]} ended with status {child.returncode}: {ending}")
    return cost
