"""CPU and bytes per PNG for other kinds of sky."""

from urllib.parse import parse_qsl

from bench.daemon import form
from bench.measure import Bench, Rivals, picture_cpu, race
from bench.report import Table
from bench.sections.png import against_opencv


def run(bench: Bench, table: Table) -> None:
    with bench.daemon() as daemon:
        for kind in "smooth", "stars", "cartoon":
            rivals = Rivals(daemon, bench.studio.faces(kind))
            for size in (256, 256), (512, 512), (1920, 1080):
                against_opencv(table, rivals, kind, size, rounds=3)

        hdr, plain = (
            daemon.upload(form(bench.studio.panorama(4096, suffix)))["id"]
            for suffix in ("exr", "jpg")
        )
        for query in "tonemap=neutral", "tonemap=aces", "tonemap=agx", "format=hdr":
            seconds = race(
                picture_cpu(daemon, hdr, (512, 512), **dict(parse_qsl(query))),
                picture_cpu(daemon, plain, (512, 512)),
                rounds=3,
            )
            table.cost(f"HDR 512x512 {query}", seconds, "8-bit", None)
