"""CPU and bytes per PNG, with the sky in the cache."""

import statistics
import time

from bench.measure import Bench, Duel, Rivals, picture_cpu, race, trial, views_for
from bench.peers import decode, stb_png_size
from bench.report import Table, Target

SIZES = [(256, 256), (512, 512), (1920, 1080)]
FILE_SIZE = Target("PNG: file size", most=1.25)


def add_cpu(table: Table, duel: Duel, job: str) -> None:
    pixels = duel.size[0] * duel.size[1]
    target = None
    if pixels <= 512 * 512:
        target = Target(f"{job}, up to 512x512: CPU", least=3)
    elif pixels <= 1920 * 1080:
        target = Target(f"{job}, up to 1920x1080: CPU", least=2.5)
    table.speedup(duel.case, duel.seconds, "OpenCV", target)


def add_stb(table: Table, rivals: Rivals, duel: Duel) -> None:
    """A plain build would draw the picture too, so it would be slower still."""
    views = views_for(duel.size)[::4]
    files = [rivals.daemon.render(rivals.id, camera, duel.size) for camera in views]
    pictures = [decode(file) for file in files]
    ours = picture_cpu(rivals.daemon, rivals.id, duel.size)
    seconds = race(ours, trial(time.thread_time, stb_png_size, pictures), rounds=1)
    sizes = [statistics.fmean(map(len, files)), statistics.fmean(map(stb_png_size, pictures))]
    table.speedup(duel.case, seconds, "stb_image_write", None)
    table.file_size(duel.case, sizes, "stb_image_write", None)


def run(bench: Bench, table: Table) -> None:
    with bench.daemon() as daemon:
        for sky in bench.skies:
            rivals = Rivals(daemon, sky)
            for duel in map(rivals.duel, SIZES):
                add_cpu(table, duel, "PNG")
                table.file_size(duel.case, duel.file_sizes, "OpenCV", FILE_SIZE)
                add_stb(table, rivals, duel)
