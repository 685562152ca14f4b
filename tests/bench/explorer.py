"""The explorer on a pseudo-terminal: its first picture, its keys, idling and reopening."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, Queue
from threading import Thread

from measure import Cost, Failed, Skipped, Words, finish, with_peak_memory

COLUMNS, ROWS = 160, 48
SILENCE_SECONDS = 120
# Text that each of the four panels has only once it is drawn from a result.
SIGNS = [r"PC1 \(", r"K=\d+ [▁-█]", r"clusters? at height|tree needs", r"Residuals.* \+[\d.]+%"]
READY = r"\A.* ready *\n"
FRAME_END, MOUSE_MODE = b"\033[H", b"\033[?1002"
LEFT, RIGHT, UP, DOWN = "\033OD", "\033OC", "\033OA", "\033OB"
WALK = [RIGHT] * 5 + [LEFT] * 3
ZOOM = ["+", "+", "L", "H", "-", "z"]
# One round leaves the state much as it found it.
KEYS = [
    *["1", *WALK, UP, DOWN, ".", *ZOOM, "x", "X", "y", "Y", "g", "g", "g"],
    *["c", RIGHT, "c", ":color call_rate\r", RIGHT, ":color population\r"],
    *[":select PC1 > 0\r", *WALK],
    *["2", *WALK, "]", "[", "o", RIGHT, "o", "o", *ZOOM],
    *["3", *WALK, ">", "<", *ZOOM],
    *["4", *WALK, UP, DOWN, "]", "[", "p", "p", *ZOOM],
    *["9", DOWN, DOWN, DOWN, UP, RIGHT, LEFT, "o", "o", "\r", "\r"],
    *["0", RIGHT, LEFT, "]", "[", "?", "?", ":clear\r"],
    *["1", "|", RIGHT, "w", RIGHT, "w", "|"],
]
ROUNDS, SECONDS_BETWEEN_KEYS = 5, 0.02


def take_terminal() -> None:
    """So that closing the terminal hangs the program up."""
    os.setsid()
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class Session:
    """A running explorer. Output is stamped as it arrives, since emulating it is slow."""

    def __init__(self, words: Words, folder: Path, environment: Mapping[str, str]) -> None:
        try:
            import pyte
        except ImportError:
            raise Skipped("pyte, the terminal emulator, is not installed") from None
        self.screen = pyte.Screen(COLUMNS, ROWS)
        self.emulator = pyte.ByteStream(self.screen)
        self.heard: Queue[tuple[float, bytes]] = Queue()
        self.terminal, device = os.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        self.start = time.perf_counter()
        self.child = subprocess.Popen(
            [str(word) for word in words],
            cwd=folder,
            env={**environment, "TERM": "screen-256color", "COLORTERM": "", "LC_ALL": "C.UTF-8"},
            stdin=device,
            stdout=device,
            stderr=device,
            preexec_fn=take_terminal,
        )
        os.close(device)
        self.listener = Thread(target=self.listen, daemon=True)
        self.listener.start()

    def listen(self) -> None:
        """Ends with an empty piece."""
        with suppress(OSError):  # how a terminal says that the program has ended
            while select.select([self.terminal], [], [], SILENCE_SECONDS)[0]:
                piece = os.read(self.terminal, 1 << 16)
                self.heard.put((time.perf_counter(), piece))
        self.heard.put((0, b""))

    def hear(self) -> tuple[float, bytes]:
        stamp, piece = self.heard.get()
        if not piece:
            raise Failed("the explorer ended or fell silent:\n" + self.text().rstrip())
        return stamp, piece

    def text(self) -> str:
        return "\n".join(self.screen.display)

    def until(self, signs: Sequence[str]) -> float:
        """The seconds from the start until the screen has all of these."""
        while True:
            stamp, piece = self.hear()
            self.emulator.feed(piece)
            text = self.text()
            if all(re.search(sign, text) for sign in signs):
                return stamp - self.start

    def discard(self) -> bytes:
        pieces = []
        with suppress(Empty):
            while True:
                pieces.append(self.heard.get_nowait()[1])
        return b"".join(pieces)

    def press(self, key: str) -> float:
        """The seconds until the last byte of the key's frame.

        Frames also come with progress, so M goes with the key: the change of mouse mode is sent
        just before the frame that answers both.
        """
        start, output = time.perf_counter(), b""
        os.write(self.terminal, f"{key}M".encode())
        while True:
            stamp, piece = self.hear()
            output += piece
            if FRAME_END in output.partition(MOUSE_MODE)[2]:
                return stamp - start

    def cpu_seconds(self) -> float:
        threads = Path(f"/proc/{self.child.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def quit(self) -> None:
        with suppress(OSError):
            os.write(self.terminal, b"q")
        self.listener.join()
        os.close(self.terminal)


@contextmanager
def exploring(words: Words, folder: Path) -> Iterator[Session]:
    session = Session(words, folder, os.environ)
    try:
        yield session
    finally:
        session.quit()
        session.child.wait()


def measure_explorer(words: Words, folder: Path, environment: Mapping[str, str]) -> Cost:
    """Until each panel has a result or a preview. CPU time and memory run to the end."""
    session = Session(with_peak_memory(words, folder), folder, environment)
    try:
        shown = session.until(SIGNS)
    finally:
        session.quit()
    return replace(finish(session.child, folder, session.start), seconds=shown)


def report_keys(words: Words, folder: Path) -> str:
    with exploring(words, folder) as session:
        session.until(SIGNS)
        start, cpu = time.perf_counter(), session.cpu_seconds()
        times = []
        for key in KEYS * ROUNDS:
            time.sleep(SECONDS_BETWEEN_KEYS)
            if b"ready" in session.discard():
                raise Failed("the analyses ended before the keys did")
            times.append((1000 * session.press(key), key.strip()))
        load = (session.cpu_seconds() - cpu) / (time.perf_counter() - start)
    times.sort()
    median, high = times[len(times) // 2][0], times[len(times) * 99 // 100][0]
    return (
        f"key to frame: median {median:.1f} ms, 99th percentile {high:.1f} ms, worst "
        f"{times[-1][0]:.1f} ms ({times[-1][1]!r}); {len(times)} keys, {load:.1f} cores busy"
    )


def report_idle(words: Words, folder: Path) -> str:
    seconds = 3
    with exploring(words, folder) as session:
        session.until([*SIGNS, READY])
        time.sleep(1)
        session.discard()
        cpu = session.cpu_seconds()
        time.sleep(seconds)
        cpu, sent = session.cpu_seconds() - cpu, len(session.discard())
    return f"idle for {seconds} s: {1000 * cpu:.2f} ms of CPU, {sent} bytes sent"


def report_reopening(words: Words, folder: Path) -> str:
    """Until every result is final, with an empty cache and then with what that left."""
    times = []
    for _ in range(4):
        with exploring(words, folder) as session:
            times.append(session.until([*SIGNS, READY]))
    first, again = times[0], min(times[1:])
    return f"all results: {first:.2f} s at first, {again:.3f} s on reopening ({first / again:.0f}x)"
