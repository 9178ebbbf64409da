"""CPU and bytes per JPEG and WebP at quality 85, with the sky in the cache."""

from bench.measure import Bench, Rivals
from bench.report import Table, Target

JPEG = Target("JPEG: CPU", least=1)
CASES = [("jpeg", (256, 256)), ("jpeg", (512, 512)), ("jpeg", (1920, 1080)), ("webp", (256, 256))]


def run(bench: Bench, table: Table) -> None:
    with bench.daemon() as daemon:
        for sky in bench.skies:
            rivals = Rivals(daemon, sky)
            for encoding, size in CASES:
                duel = rivals.duel(size, encoding)
                case = f"{duel.case} {encoding}"
                table.speedup(case, duel.seconds, "OpenCV", JPEG if encoding == "jpeg" else None)
                table.file_size(case, duel.file_sizes, "OpenCV", None)
