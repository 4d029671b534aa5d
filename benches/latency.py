"""How soon the explorer answers, from outside: a key's bytes in, the answering frame's last byte out.

The screen is 160×45, so most views have two charts. The simulation never ends, so every core is
busy. A key moves the model's first parameter, which restarts all the work, at a held key's pace.
"""

import re
import time
from itertools import chain
from statistics import median

import numpy as np

from product import print_table
from pseudo_terminal import Explorer, lines_of

FRAME = 1 / 60
KEYS = 100
KEY_INTERVAL = 1 / 30
FULL_LOAD = "--reps 1e12"
VIEWS = ["rates", "bound", "information", "posterior", "map", "divergences", "audit"]
WATCHED = ["gaussian", "bernoulli", "sequence --set d=10000", "logistic", "cauchy"]
MODELS = [
    "gaussian",
    "correlated",
    "sequence",
    "bernoulli",
    "poisson",
    "exponential",
    "categorical",
    "uniform",
    "linear",
    "logistic",
    "finite",
    "histogram",
]
LARGE = ["gaussian --set d=10000", "sequence --set d=10000"]
# Charts that no view opens on, and the view of a table.
OTHERS = ["--view datasets", "--show quantiles=true", "wrong", "anes96 --view data"]
# A black terminal with cells of 10×20 pixels: its replies, and how each protocol's image starts.
TERMINAL = "\x1b]11;rgb:00/00/00\x07\x1b[6;20;10t\x1b[?62;4c"
IMAGE_STARTS = {"sixel": b"\x1bP0;1q", "kitty": b"\x1b_Ga=T", "iterm2": b"\x1b]1337;File"}
PICTURE_GOAL = 0.05


def key_times(arguments: str) -> list[float]:
    with Explorer(f"{arguments} {FULL_LOAD}") as explorer:
        # The rows settle once the model is built.
        lines = lines_of(explorer.await_frame(bool) + explorer.watch(0.4))
        row = 1 + next(at for at, line in enumerate(lines) if re.match("[ ▸](α|M|bins) ", line))
        explorer.send(f"\x1b[<0;3;{row}M")
        explorer.watch(0.1)
        # Only a key changes that row of the sidebar.
        is_answer = re.compile(rb"\x1b\[%d;[12]?\dH" % row).search
        times = []
        for key in "hl" * (KEYS // 2):
            sent = time.perf_counter()
            explorer.send(key)
            explorer.await_frame(is_answer)
            times.append(time.perf_counter() - sent)
            explorer.watch(KEY_INTERVAL - times[-1])
        return times


def picture_times(protocol: str, view: str) -> tuple[list[float], list[float]]:
    """From a key to its text, and to the main chart's image of it.

    Only exact values are asked for and each key waits for quiet, so that no image is an earlier key's.
    """
    with Explorer(f"--graphics {protocol} --view {view} --reps 0") as explorer:
        lines = lines_of(explorer.await_frame(bool))
        # The map already has every α, so a step of α may leave its picture as it is.
        moved = "d" if view == "map" else "α"
        row = 1 + next(at for at, line in enumerate(lines) if re.match(f"[ ▸]{moved} ", line))
        explorer.send(f"{TERMINAL}\x1b[<0;3;{row}M")
        explorer.watch(0.5)
        is_answer = re.compile(rb"\x1b\[%d;[12]?\dH" % row).search
        is_main = re.compile(rb"\x1b\[\d+;3\dH" + re.escape(IMAGE_STARTS[protocol])).search
        texts, pictures = [], []
        for key in "hl" * 10:
            sent = time.perf_counter()
            explorer.send(key)
            explorer.await_frame(is_answer)
            texts.append(time.perf_counter() - sent)
            explorer.await_frame(is_main)
            shown = time.perf_counter()
            # The first image may be of a chart that was still arriving.
            while (frame := explorer.next_frame(shown + 0.15)) is not None:
                shown = time.perf_counter() if is_main(frame) else shown
            pictures.append(shown - sent)
        return texts, pictures


def picture_row(protocol: str) -> list[str]:
    views = [view for view in VIEWS if view != "audit"]
    times = np.array([picture_times(protocol, view) for view in views])
    pictures = np.median(times[:, 1], axis=1)
    slowest = pictures.max()
    return [
        protocol,
        in_frames(float(np.median(times[:, 0]))),
        f"{1000 * np.median(pictures):.0f} ms",
        f"{1000 * slowest:.0f} ms ({slowest / PICTURE_GOAL:.2f}), {views[pictures.argmax()]}",
    ]


def in_frames(seconds: float) -> str:
    return f"{1000 * seconds:.1f} ms ({seconds / FRAME:.2f})"


def key_row(model: str) -> list[str]:
    times = np.array([key_times(f"--model {model} --view {view}") for view in VIEWS])
    tails = np.percentile(times, 99, axis=1)
    slowest = f"{in_frames(tails.max())}, {VIEWS[tails.argmax()]}"
    return [f"`{model}`", in_frames(float(np.median(times))), slowest]


def other_row(arguments: str) -> list[str]:
    times = key_times(arguments)
    return [f"`{arguments}`", in_frames(median(times)), in_frames(float(np.percentile(times, 99)))]


def time_to_show(arguments: str, text: str) -> float:
    def once() -> float:
        with Explorer(arguments) as explorer:
            explorer.await_frame(lambda frame: text.encode() in frame)
            return time.perf_counter() - explorer.started

    return median(once() for _ in range(9))


def watch_row(model: str) -> list[str]:
    """Frames in each second of play, its length, and a key's answer meanwhile."""
    arguments = f"--view watch --model {model}"
    with Explorer(arguments) as explorer:
        explorer.await_frame(lambda frame: b"prior" in frame and b"distance" in frame)
        started, frames = time.perf_counter(), 1
        while "✓".encode() not in explorer.await_frame(lambda _: True):
            frames += 1
        seconds = time.perf_counter() - started
    keys = in_frames(float(np.percentile(key_times(arguments), 99)))
    return [f"`{model}`", f"{frames / seconds:.0f}", f"{seconds:.0f} s", keys]


def idle(arguments: str) -> str:
    seconds = 5
    with Explorer(arguments) as explorer:
        explorer.await_frame(lambda frame: "✓".encode() in frame)
        explorer.watch(1)
        before = explorer.cpu_seconds()
        explorer.watch(seconds)
        share = (explorer.cpu_seconds() - before) / seconds
        return f"{share:.3%} of a core, {explorer.resident_megabytes():.0f} MB"


def report() -> None:
    first_points = time_to_show("--model logistic --set d=5", "±")
    print_table(
        ["From starting the process", "Time (60 Hz frames)"],
        [
            ["First frame", in_frames(time_to_show("", ""))],
            ["First frame at d = 10,000", in_frames(time_to_show("--set d=10000", ""))],
            ["First simulated points of `logistic` at d = 5", f"{first_points:.2f} s"],
            ["Idle", idle("")],
            ["Idle, at the end of Watch", idle("--view watch")],
        ],
    )
    print_table(
        ["Key to frame (60 Hz frames)", "Median", "99th percentile of the slowest view"],
        chain(map(key_row, MODELS + LARGE), map(other_row, OTHERS)),
    )
    print_table(
        ["Watch, in text", "Frames a second", "Length", "Key to frame, 99th percentile"],
        map(watch_row, WATCHED),
    )
    print_table(
        ["Pixel charts", "Key to text", "Key to picture", "The slowest view (share of 50 ms)"],
        map(picture_row, IMAGE_STARTS),
    )
