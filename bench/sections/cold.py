"""CPU per 256x256 PNG of a sky that is on disk but not in memory."""

import itertools
import time

from bench.daemon import Daemon
from bench.geometry import Camera, cameras
from bench.measure import Bench, Rivals, picture_cpu, race, trial, views_for
from bench.peers import OpenCV
from bench.report import Table, Target
from bench.skies import Sky

SIZE = (256, 256)
CACHE_MB, COPIES = 32, 8  # of a 2048 sky, this picture takes a level of 6 MB, so five fit
AGAINST_DECODING = Target("256x256 from disk: CPU", least=15)
AGAINST_CACHED = Target("256x256 from disk, over cached", most=4)


def measure(daemon: Daemon, sky: Sky, table: Table) -> None:
    rivals = Rivals(daemon, sky)
    if rivals.opencv.face_size < 512:
        print(f"{sky.name} is left out: it is so small that its copies would all stay in memory.\n")
        return
    copies = itertools.cycle([daemon.store(sky)["id"] for _ in range(COPIES)])
    maps = [rivals.opencv.maps(camera, SIZE) for camera in cameras(2)]

    def render_next(camera: Camera) -> bytes:
        return daemon.render(next(copies), camera, SIZE)

    def from_disk() -> float:
        views, misses = views_for(SIZE), daemon.metric("skyboxd_cache_misses_total")
        seconds = trial(daemon.cpu_seconds, render_next, views)()
        if daemon.metric("skyboxd_cache_misses_total") - misses < len(views):
            raise SystemExit(f"Some of the {COPIES} copies of {sky.name} stayed in memory")
        return seconds

    def from_memory() -> float:
        daemon.render(rivals.id, Camera(0, 0), SIZE)
        return picture_cpu(daemon, rivals.id, SIZE)()

    decoding = trial(time.thread_time, lambda each: OpenCV(sky, rivals.record).render(each), maps)
    cold, cached, theirs = race(from_disk, from_memory, decoding)
    table.speedup(sky.name, [cold, theirs], "OpenCV", AGAINST_DECODING)
    table.cost(sky.name, [cold, cached], "cached", AGAINST_CACHED)


def run(bench: Bench, table: Table) -> None:
    with bench.daemon(cache_mb=CACHE_MB) as daemon:
        for sky in bench.skies:
            measure(daemon, sky, table)
