"""The time from starting the explorer until its overview shows a result in every panel.

A preview counts as a result. CPU time and memory run until the program has quit.
"""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Queue
from threading import Thread

from measure import Cost, Failed, Skipped, Words, finish, with_peak_memory

COLUMNS, ROWS = 160, 48
SILENCE_SECONDS = 60
# Text that each of the four panels has only once it is drawn from a result.
SIGNS = [r"PC1 \(", r"K=\d+ [▁-█]", r"clusters? at height", r"Residuals: observed"]


def take_terminal() -> None:
    """So that closing the terminal hangs the program up."""
    os.setsid()
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


def listen(terminal: int, heard: "Queue[tuple[float, bytes]]") -> None:
    """Stamps output as it arrives, since emulating it is slow. Ends with an empty piece."""
    with suppress(OSError):  # how a terminal says that the program has ended
        while select.select([terminal], [], [], SILENCE_SECONDS)[0]:
            heard.put((time.perf_counter(), os.read(terminal, 1 << 16)))
    heard.put((0, b""))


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
        preexec_fn=take_terminal,
    )
    os.close(device)
    os.write(terminal, b"0")
    heard: Queue[tuple[float, bytes]] = Queue()
    Thread(target=listen, args=(terminal, heard), daemon=True).start()
    shown = None
    while (piece := heard.get())[1]:
        if shown is None:
            emulator.feed(piece[1])
            text = "\n".join(screen.display)
            if all(re.search(sign, text) for sign in SIGNS):
                shown = piece[0] - start
                os.write(terminal, b"q")
    os.close(terminal)
    cost = finish(child, folder, start)
    if shown is None:
        raise Failed("the overview never filled:\n" + "\n".join(screen.display).rstrip())
    return replace(cost, seconds=shown)
