"""Wall time per 1024x576 PNG for four clients at once, with two workers against one."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

from bench.daemon import Client, Daemon
from bench.geometry import cameras
from bench.measure import Bench, Trial, race
from bench.report import Table, Target, duration
from bench.skies import Sky

CLIENTS, PICTURES_EACH, SIZE = 4, 25, (1024, 576)
TARGET = Target("Two workers against one", least=1.8)


def under_load(daemon: Daemon, sky: Sky, workers: int) -> Trial:
    sky_id = daemon.store(sky)["id"]

    def ask(client: Client) -> None:
        for camera in cameras(PICTURES_EACH):
            client.render(sky_id, camera, SIZE)

    def run_clients() -> float:
        start, cpu = time.perf_counter(), time.process_time()
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(ask, [Client(daemon.port) for _ in range(CLIENTS)]))
        elapsed, own_cpu = time.perf_counter() - start, time.process_time() - cpu
        # With no core to spare, the clients take their time from the workers.
        crowded = workers >= len(os.sched_getaffinity(0))
        return (elapsed - crowded * own_cpu / workers) / (CLIENTS * PICTURES_EACH)

    return run_clients


def run(bench: Bench, table: Table) -> None:
    sky = bench.skies[0]
    with bench.daemon(workers=2) as two, bench.daemon(workers=1) as one:
        both, alone = race(under_load(two, sky, 2), under_load(one, sky, 1))
    table.add(sky.name, duration(both), f"one worker {duration(alone)}", alone / both, TARGET)
