"""The explorer on a pseudo-terminal, read frame by frame."""

import os
import pty
import select
import subprocess
import termios
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

import pyte

from product import command

COLUMNS, ROWS = 160, 45
FRAME_END = b"\x1b[?2026l"
PATIENCE = 30.0


class Explorer:
    def __init__(self, arguments: str) -> None:
        self.terminal, other_end = pty.openpty()
        termios.tcsetwinsize(other_end, (ROWS, COLUMNS))
        self.unread = b""
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command(arguments), stdin=other_end, stdout=other_end, start_new_session=True
        )
        os.close(other_end)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)

    def send(self, keys: str) -> None:
        os.write(self.terminal, keys.encode())

    def next_frame(self, deadline: float) -> bytes | None:
        while FRAME_END not in self.unread:
            wait = max(0.0, deadline - time.perf_counter())
            if not select.select([self.terminal], [], [], wait)[0]:
                return None
            self.unread += os.read(self.terminal, 1 << 16)
        frame, self.unread = self.unread.split(FRAME_END, 1)
        return frame

    def await_frame(self, is_wanted: Callable[[bytes], object]) -> bytes:
        deadline = time.perf_counter() + PATIENCE
        while (frame := self.next_frame(deadline)) is not None:
            if is_wanted(frame):
                return frame
        raise SystemExit(f"{self.process.args!r} never drew the awaited frame")

    def watch(self, seconds: float) -> bytes:
        """The frames of that time."""
        deadline = time.perf_counter() + seconds
        return b"".join(iter(lambda: self.next_frame(deadline), None))

    def cpu_seconds(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def resident_megabytes(self) -> float:
        pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGESIZE") / 2**20


def lines_of(frames_from_the_first: bytes) -> list[str]:
    screen = pyte.Screen(COLUMNS, ROWS)
    pyte.ByteStream(screen).feed(frames_from_the_first)
    return screen.display
