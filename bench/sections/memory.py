"""Resident memory over 4,000 pictures of 32 skies, of which the cache holds about eight."""

import random

from bench.geometry import cameras
from bench.measure import Bench
from bench.report import Table, Target, megabytes

CACHE_MB, SKIES, PICTURES = 64, 32, 4000
SIZES = [(64, 64), (160, 160), (256, 256), (420, 280)]
OVER_BUDGET = Target("Memory beyond the cache's budget", most=300, unit=" MB")
GROWTH = Target("Memory growth over 4,000 pictures", most=1.05)


def run(bench: Bench, table: Table) -> None:
    sky, seeded = bench.studio.faces("photograph", 512), random.Random(1)
    with bench.daemon(cache_mb=CACHE_MB, workers=2) as daemon:
        ids = [daemon.store(sky)["id"] for _ in range(SKIES)]
        resident = []
        for number, camera in enumerate(cameras(PICTURES)):
            daemon.render(seeded.choice(ids), camera, seeded.choice(SIZES))
            if number % 20 == 0:
                resident.append(daemon.resident_bytes())
        evictions = daemon.metric("skyboxd_cache_evictions_total")

    peak, quarter = max(resident), len(resident) // 4
    case, beyond = f"peak, {evictions:.0f} evictions", peak / 2**20 - CACHE_MB
    table.add(case, megabytes(peak), f"budget {CACHE_MB} MB", beyond, OVER_BUDGET)
    first, last = max(resident[:quarter]), max(resident[-quarter:])
    table.add("last quarter", megabytes(last), f"first {megabytes(first)}", last / first, GROWTH)
