"""CPU and bytes per PNG from icons to posters, at odd sizes too."""

from bench.measure import Bench, Rivals
from bench.report import Table
from bench.sections.png import against_opencv

SIZES = [(64, 64), (160, 160), (333, 211), (1023, 577), (1280, 720), (2048, 2048), (4096, 4096)]


def run(bench: Bench, table: Table) -> None:
    sky = bench.skies[0]
    with bench.daemon() as daemon:
        rivals = Rivals(daemon, sky)
        for size in SIZES:
            against_opencv(table, rivals, sky.name, size, rounds=3)
