"""CPU and bytes per PNG from icons to posters, at odd sizes too."""

from bench.measure import Bench, Rivals
from bench.report import Table
from bench.sections.png import FILE_SIZE, add_cpu

SIZES = [(64, 64), (160, 160), (333, 211), (1023, 577), (1280, 720), (2048, 2048), (4096, 4096)]


def run(bench: Bench, table: Table) -> None:
    with bench.daemon() as daemon:
        rivals = Rivals(daemon, bench.skies[0])
        for size in SIZES:
            duel = rivals.duel(size)
            add_cpu(table, duel, "PNG of other sizes")
            table.file_size(duel.case, duel.file_sizes, "OpenCV", FILE_SIZE)
