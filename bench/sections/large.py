"""A 4096x4096 PNG: its CPU per megapixel, and how long small pictures wait beside it."""

import statistics
from concurrent.futures import ThreadPoolExecutor

from bench.daemon import Client
from bench.geometry import Camera, cameras
from bench.measure import Bench, picture_cpu, race, wall
from bench.report import Table, Target, duration

SMALL, MEDIUM, LARGE = (256, 256), (1024, 1024), (4096, 4096)
IN_STEP = Target("4096x4096: CPU per pixel", most=1.25)
NOT_STUCK = Target("256x256 beside it: wait, of its time", most=10, unit="%")


def run(bench: Bench, table: Table) -> None:
    with bench.daemon(workers=2) as daemon:
        sky_id = daemon.store(bench.skies[0])["id"]
        large, medium = race(
            picture_cpu(daemon, sky_id, LARGE), picture_cpu(daemon, sky_id, MEDIUM), rounds=3
        )
        table.cost("per 1024x1024 pixels", [large / 16, medium], "1024x1024", IN_STEP)

        def keep_a_worker_busy() -> None:
            client = Client(daemon.port)
            for camera in cameras(6):
                client.render(sky_id, camera, LARGE)

        small = wall(lambda: daemon.render(sky_id, Camera(30, 10), SMALL))
        small()
        with ThreadPoolExecutor() as pool:
            jobs, waits = [pool.submit(keep_a_worker_busy) for _ in range(2)], [small()]
            while not any(job.done() for job in jobs):
                waits.append(small())
            for job in jobs:
                job.result()
        # A stall delays one request of many, so each counts for as long as it took.
        wait = statistics.fmean(waits, weights=waits)
        other = f"4096x4096 {duration(large)}"
        table.add("both workers busy", duration(wait), other, 100 * wait / large, NOT_STUCK)
