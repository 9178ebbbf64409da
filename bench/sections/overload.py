"""Health checks and memory under more load than there is room for; pictures beside uploads."""

import random
import socket
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Event

from bench.daemon import Busy, Client, Daemon, form
from bench.geometry import Camera
from bench.measure import Bench, race, wall
from bench.report import Table, Target, duration, megabytes

CLIENTS, STALLED, SKIES, MEMORY_MB, SECONDS = 64, 300, 12, 700, 15
HEALTH = Target("Overload: slowest /healthz", most=500, unit=" ms")
MEMORY = Target("Overload: peak memory, of --memory-mb", most=100, unit="%")
BESIDE_UPLOADS = Target("256x256 beside large uploads: 99th percentile", most=2)


@contextmanager
def repeating(jobs: list[Callable[[], object]]) -> Iterator[None]:
    """Runs each job over and over, on a thread of its own."""
    done = Event()

    def repeat(job: Callable[[], object]) -> None:
        while not done.is_set():
            job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        running = [pool.submit(repeat, job) for job in jobs]
        try:
            yield
        finally:
            done.set()
        for job in running:
            job.result()


def overload(bench: Bench, daemon: Daemon, table: Table) -> None:
    sky = bench.studio.faces("photograph", 1024)
    replies: Counter[bool] = Counter()

    def replace(number: int) -> None:
        Client(daemon.port).request(f"/skyboxes/sky-{number}", form(sky))

    def viewer(seed: int) -> Callable[[], object]:
        client, seeded = Client(daemon.port), random.Random(seed)

        def view() -> None:
            camera, side = Camera(seeded.uniform(0, 360), 10), seeded.choice([256, 512])
            try:
                client.render(f"sky-{seeded.randrange(SKIES)}", camera, (side, side))
                replies[True] += 1
            except Busy:
                replies[False] += 1
                time.sleep(1)

        return view

    for number in range(SKIES):
        replace(number)
    jobs = [*map(viewer, range(CLIENTS)), lambda: replace(0), lambda: replace(1)]
    slowest, peak = 0.0, 0
    with ExitStack() as stack:
        for _ in range(STALLED):
            stalled = stack.enter_context(socket.create_connection(("127.0.0.1", daemon.port)))
            stalled.sendall(b"GET /render HTTP/1.1\r\nAccept: ")
        stack.enter_context(repeating(jobs))
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            slowest = max(slowest, wall(lambda: Client(daemon.port).request("/healthz"))())
            peak = max(peak, daemon.resident_bytes() + daemon.memory_file_bytes())
            time.sleep(0.02)

    load = f"{replies[True] / SECONDS:.0f} pictures a second, {replies[False]} refused"
    table.add(
        f"{CLIENTS} clients, {STALLED} stalled", duration(slowest), load, slowest * 1e3, HEALTH
    )
    share = 100 * peak / 2**20 / MEMORY_MB
    table.add("children included", megabytes(peak), f"budget {MEMORY_MB} MB", share, MEMORY)


def beside_uploads(bench: Bench, daemon: Daemon, table: Table) -> None:
    sky_id = daemon.store(bench.skies[0])["id"]
    picture = wall(lambda: daemon.render(sky_id, Camera(30, 10), (256, 256)))
    large, uploader = bench.studio.panorama(8192, "jpg"), Client(daemon.port)

    def percentile() -> float:
        """Pictures come at intervals, so that they sample every stage of an upload alike."""
        seconds = []
        for _ in range(500):
            seconds.append(picture())
            time.sleep(0.005)
        return statistics.quantiles(seconds, n=100)[-1]

    def among_uploads() -> float:
        with repeating([lambda: uploader.request("/skyboxes/large", form(large))]):
            seconds = percentile()
        daemon.wait_until_idle()
        return seconds

    seconds = race(among_uploads, percentile, rounds=3)
    table.cost("8192x4096 JPEGs, one after another", seconds, "alone", BESIDE_UPLOADS)


def run(bench: Bench, table: Table) -> None:
    with bench.daemon(workers=2, memory_mb=MEMORY_MB, queue=48) as daemon:
        overload(bench, daemon, table)
    with bench.daemon(workers=2) as daemon:
        beside_uploads(bench, daemon, table)
