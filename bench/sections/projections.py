"""CPU per PNG of each projection and of probes, against a perspective picture of that size."""

from bench.measure import Bench, picture_cpu, race
from bench.report import Table, Target, dimensions

TARGET = Target("Projections and probes: CPU", most=2)
CASES = [
    ("projection", "ortho", (512, 512)),
    ("projection", "equirect", (1024, 512)),
    ("projection", "cross", (1024, 768)),
    ("projection", "planet", (512, 512)),
    ("projection", "ball", (512, 512)),
    ("probes", "true", (512, 512)),
]


def run(bench: Bench, table: Table) -> None:
    with bench.daemon() as daemon:
        sky_id = daemon.store(bench.skies[0])["id"]
        for name, value, size in CASES:
            seconds = race(
                picture_cpu(daemon, sky_id, size, **{name: value}),
                picture_cpu(daemon, sky_id, size),
            )
            table.cost(f"{name}={value} {dimensions(size)}", seconds, "perspective", TARGET)
