"""The time from starting the explorer until its overview shows a result in every panel."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from measure import Cost, Failed, Skipped, Words, finish, with_peak_memory

COLUMNS, ROWS = 160, 48
TIMEOUT_SECONDS = 600
# Text that each of the four panels has only once it is drawn from a result.
SIGNS = [r"PC1"]


def read_some(terminal: int) -> bytes:
    try:
        return os.read(terminal, 1 << 16)
    except OSError:  # the program has ended
        return b""


def measure_explorer(words: Words, folder: Path, environment: Mapping[str, str]) -> Cost:
    try:
        import pyte
    except ImportError:
        raise Skipped("pyte, the terminal emulator, is not installed") from None
    screen = pyte.Screen(COLUMNS, ROWS)
    emulator = pyte.ByteStream(screen)
    terminal, device = os.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
    start = time.perf_counter()
    child = subprocess.Popen(
        with_peak_memory(words, folder),
        cwd=folder,
        env={**environment, "TERM": "screen-256color", "LC_ALL": "C.UTF-8"},
        stdin=device,
        stdout=device,
        stderr=device,
    )
    os.close(device)
    os.write(terminal, b"0")
    shown = None
    while shown is None and select.select([terminal], [], [], TIMEOUT_SECONDS)[0]:
        arrived = time.perf_counter() - start
        if not (output := read_some(terminal)):
            break
        emulator.feed(output)
        text = "\n".join(screen.display)
        if all(re.search(sign, text) for sign in SIGNS):
            shown = arrived
    if shown is not None:
        os.write(terminal, b"q")
        while read_some(terminal):
            pass
    os.close(terminal)
    cost = finish(child, folder, start)
    if shown is None:
        raise Failed("the overview never filled:\n" + "\n".join(screen.display).rstrip())
    return replace(cost, seconds=shown)
