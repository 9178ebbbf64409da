"""Timing that holds up on a noisy machine, and what every section starts from."""

import statistics
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import cv2

from bench.daemon import Daemon, form, run_daemon
from bench.geometry import Camera, cameras
from bench.peers import OpenCV, decode
from bench.report import dimensions
from bench.skies import Sky, Studio

Item = TypeVar("Item")
Trial = Callable[[], float]  # does some work, and says how long it took
Size = tuple[int, int]


@dataclass(frozen=True)
class Bench:
    build: Path
    skies: list[Sky]  # six faces each
    studio: Studio
    scratch: Path

    def daemon(self, **options: int) -> AbstractContextManager[Daemon]:
        return run_daemon(self.build, None, **options)


def trial(
    clock: Callable[[], float], work: Callable[[Item], object], items: Sequence[Item]
) -> Trial:
    """The mean time of `work` over the items."""

    def run() -> float:
        start = clock()
        for item in items:
            work(item)
        return (clock() - start) / len(items)

    return run


def wall(work: Callable[[], object]) -> Trial:
    return trial(time.perf_counter, lambda _: work(), [None])


def upload_trial(daemon: Daemon, sky: Sky, send: Callable[[bytes], object]) -> Trial:
    """Wall time from the first byte of a sky that the daemon has never seen."""

    def run() -> float:
        seconds = trial(time.perf_counter, send, [form(sky)])()
        daemon.wait_until_idle()  # or the peer's turn would pay for it
        return seconds

    return run


def race(*trials: Trial, rounds: int = 9) -> list[float]:
    """Each trial's median. They take turns, after a round to warm up, so noise falls on all."""
    times = [[run() for run in trials] for _ in range(1 + rounds)]
    return [statistics.median(column) for column in zip(*times[1:])]


def views_for(size: Size) -> list[Camera]:
    """More of them for smaller pictures."""
    return cameras(max(2, min(32, 6_000_000 // (size[0] * size[1]))))


def picture_cpu(daemon: Daemon, sky_id: str, size: Size, **query: object) -> Trial:
    def render(camera: Camera) -> bytes:
        return daemon.render(sky_id, camera, size, **query)

    return trial(daemon.cpu_seconds, render, views_for(size))


@dataclass(frozen=True)
class Duel:
    """Means for one picture: ours, then OpenCV's."""

    name: str
    size: Size
    seconds: list[float]
    file_sizes: list[float]

    @property
    def case(self) -> str:
        return f"{self.name} {dimensions(self.size)}"


class Rivals:
    """One sky, in the daemon and in OpenCV."""

    def __init__(self, daemon: Daemon, sky: Sky) -> None:
        self.daemon, self.name = daemon, sky.name
        self.record = daemon.store(sky)
        self.id = str(self.record["id"])
        self.opencv = OpenCV(sky, self.record)

    def duel(self, size: Size, encoding: str = "png") -> Duel:
        views = views_for(size)
        maps = [self.opencv.maps(camera, size) for camera in views]
        ours = [self.daemon.render(self.id, camera, size, format=encoding) for camera in views]
        theirs = [self.opencv.render(each, encoding) for each in maps]
        if cv2.PSNR(decode(ours[0]), decode(theirs[0])) < 18:
            raise SystemExit(f"OpenCV's picture of {views[0]} is not ours, so times do not compare")
        seconds = race(
            picture_cpu(self.daemon, self.id, size, format=encoding),
            trial(time.thread_time, lambda each: self.opencv.render(each, encoding), maps),
        )
        file_sizes = [statistics.fmean(map(len, files)) for files in (ours, theirs)]
        return Duel(self.name, size, seconds, file_sizes)
