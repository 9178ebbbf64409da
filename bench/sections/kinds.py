"""CPU and bytes per PNG for other kinds of sky."""

from bench.daemon import Daemon
from bench.geometry import Camera
from bench.measure import Bench, Rivals, picture_cpu, race
from bench.peers import decode, encode
from bench.report import Table, Target
from bench.sections.png import SIZES, add_cpu

# OpenCV's own small pictures skip stars and leave edges jagged, so they have less to hold.
SAME_PIXELS = Target("PNG of plain skies: file size", most=1.25)
HDR_CASES = [("tonemap", "neutral"), ("tonemap", "aces"), ("tonemap", "agx"), ("format", "hdr")]


def measure_plain(rivals: Rivals, table: Table) -> None:
    for size in SIZES:
        duel = rivals.duel(size)
        add_cpu(table, duel, "PNG of plain skies")
        table.file_size(duel.case, duel.file_sizes, "OpenCV", None)
        file = rivals.daemon.render(rivals.id, Camera(30, 10), size)
        sizes: list[float] = [len(file), len(encode(decode(file)))]
        table.file_size(duel.case, sizes, "imencode of our pixels", SAME_PIXELS)


def measure_hdr(bench: Bench, daemon: Daemon, table: Table) -> None:
    hdr_id = daemon.store(bench.studio.panorama(4096, "exr"))["id"]
    jpeg_id = daemon.store(bench.studio.panorama(4096, "jpg"))["id"]
    eight_bit = picture_cpu(daemon, jpeg_id, (512, 512))
    for name, value in HDR_CASES:
        hdr = picture_cpu(daemon, hdr_id, (512, 512), **{name: value})
        table.cost(f"HDR 512x512 {name}={value}", race(hdr, eight_bit, rounds=3), "8-bit", None)


def run(bench: Bench, table: Table) -> None:
    with bench.daemon() as daemon:
        for kind in "smooth", "stars", "cartoon":
            measure_plain(Rivals(daemon, bench.studio.faces(kind)), table)
        measure_hdr(bench, daemon, table)
