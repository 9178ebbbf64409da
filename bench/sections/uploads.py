"""Wall time and added peak memory of large uploads, per pixel, against ones of half the width."""

import time
from concurrent.futures import ThreadPoolExecutor

from bench.daemon import form
from bench.measure import Bench, trial
from bench.report import Table, Target, megabytes
from bench.skies import Sky

TIME = Target("Large uploads: time per pixel", most=1.25)
MEMORY = Target("Large uploads: memory per pixel", most=1.25)


def measure(bench: Bench, sky: Sky) -> tuple[float, int]:
    """The best time of three, and the most memory, each in a daemon of its own."""
    seconds, added = [], 0
    for _ in range(3):
        with bench.daemon() as daemon, ThreadPoolExecutor() as pool:
            idle = daemon.resident_bytes()
            upload = pool.submit(trial(time.perf_counter, daemon.upload, [form(sky)]))
            while not upload.done():
                added = max(added, daemon.resident_bytes() - idle)
                time.sleep(0.01)
            seconds.append(upload.result())
    return min(seconds), added


def run(bench: Bench, table: Table) -> None:
    studio = bench.studio
    series = [
        {f"six {size} faces": studio.faces("photograph", size) for size in (1024, 2048, 4096)},
        {f"{width} JPEG panorama": studio.panorama(width, "jpg") for width in (4096, 8192, 16384)},
        {f"{width} HDR panorama": studio.panorama(width, "hdr") for width in (2048, 4096, 8192)},
    ]
    for skies in series:
        results = [(case, *measure(bench, sky)) for case, sky in skies.items()]
        for (_, base_seconds, base_added), (case, seconds, added) in zip(results, results[1:]):
            base = "half the width, times 4,"
            table.cost(case, [seconds, 4 * base_seconds], base, TIME)
            other = f"{base} {megabytes(4 * base_added)}"
            table.add(case, megabytes(added), other, added / (4 * base_added), MEMORY)
