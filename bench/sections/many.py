"""Wall time with 20,000 stored skies against 10."""

import itertools
import os
import shutil
import time
from pathlib import Path

from bench.daemon import Daemon, form, run_daemon
from bench.geometry import cameras
from bench.measure import Bench, Trial, race, trial
from bench.report import Table, Target

TARGET = Target("20,000 stored skies against 10", most=2)


def sky_id(number: int) -> str:
    return f"sky-{number:05}"


def fill_store(bench: Bench, count: int) -> Path:
    """Uploads one sky, and copies it inside the store, where that takes seconds and not minutes."""
    data = bench.scratch / f"store-{count}"
    with run_daemon(bench.build, data) as daemon:
        daemon.request(f"/skyboxes/{sky_id(0)}", form(bench.studio.panorama(1024, "jpg")))
    [record], [files] = data.glob(f"**/records/{sky_id(0)}"), data.glob(f"**/files/{sky_id(0)}.*")
    for number in range(1, count):
        shutil.copyfile(record, record.with_name(sky_id(number)))
        shutil.copytree(files, files.with_stem(sky_id(number)), copy_function=os.link)
    return data


def start_up(bench: Bench, data: Path) -> Trial:
    def run_once() -> float:
        start = time.perf_counter()
        with run_daemon(bench.build, data) as daemon:
            daemon.request("/healthz")
            return time.perf_counter() - start

    return run_once


def picture(daemon: Daemon, count: int) -> Trial:
    ids = itertools.cycle(sky_id(i * 7919 % count) for i in range(count))
    return trial(
        time.perf_counter, lambda view: daemon.render(next(ids), view, (256, 256)), cameras(50)
    )


def page(daemon: Daemon, count: int) -> Trial:
    cursors = [sky_id(i * (count - 10) // 50) for i in range(50)]
    return trial(
        time.perf_counter, lambda at: daemon.request("/skyboxes", limit=9, after=at), cursors
    )


def run(bench: Bench, table: Table) -> None:
    many, few = fill_store(bench, 20_000), fill_store(bench, 10)
    table.cost("start-up", race(start_up(bench, many), start_up(bench, few)), "10 skies", TARGET)
    with run_daemon(bench.build, many) as full, run_daemon(bench.build, few) as sparse:
        for case, job in ("a 256x256 picture", picture), ("a page of the list", page):
            table.cost(case, race(job(full, 20_000), job(sparse, 10)), "10 skies", TARGET)
