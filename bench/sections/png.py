"""CPU and bytes per PNG, with the sky in the cache."""

import statistics
import time

from bench.measure import Bench, Rivals, Size, picture_cpu, race, trial, views_for
from bench.peers import decode, stb_png_size
from bench.report import Table, Target, dimensions

SMALL = Target("PNG up to 512x512: CPU", least=3)
LARGE = Target("PNG up to 1920x1080: CPU", least=2.5)
FILE_SIZE = Target("PNG: file size", most=1.25)


def against_opencv(table: Table, rivals: Rivals, name: str, size: Size, rounds: int = 5) -> None:
    duel, case, pixels = (
        rivals.duel(size, "png", rounds),
        f"{name} {dimensions(size)}",
        size[0] * size[1],
    )
    target = SMALL if pixels <= 512 * 512 else LARGE if pixels <= 1920 * 1080 else None
    table.speedup(case, duel.seconds, "OpenCV", target)
    table.file_size(case, duel.sizes, "OpenCV", FILE_SIZE)


def against_stb(table: Table, rivals: Rivals, name: str, size: Size) -> None:
    """A plain build would draw the picture too, so it would be slower still."""
    files = [rivals.daemon.render(rivals.id, camera, size) for camera in views_for(size)[::4]]
    pictures = [decode(file) for file in files]
    ours = picture_cpu(rivals.daemon, rivals.id, size)
    seconds = race(ours, trial(time.thread_time, stb_png_size, pictures), rounds=1)
    sizes = [statistics.fmean(map(len, files)), statistics.fmean(map(stb_png_size, pictures))]
    case = f"{name} {dimensions(size)}"
    table.speedup(case, seconds, "stb_image_write", None)
    table.file_size(case, sizes, "stb_image_write", None)


def run(bench: Bench, table: Table) -> None:
    with bench.daemon() as daemon:
        for sky in bench.skies:
            rivals = Rivals(daemon, sky)
            for size in (256, 256), (512, 512), (1920, 1080):
                against_opencv(table, rivals, sky.name, size)
                against_stb(table, rivals, sky.name, size)
