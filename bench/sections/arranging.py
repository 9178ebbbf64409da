"""The share of an upload's wall time that goes to settling the arrangement by seams."""

from bench.measure import Bench, race, upload_trial
from bench.report import Table, Target, duration

TARGET = Target("Arranging by seams: share of an upload", most=5, unit="%")


def run(bench: Bench, table: Table) -> None:
    with bench.daemon() as daemon:
        for sky in bench.skies:
            auto, names = race(
                upload_trial(sky, daemon.upload),
                upload_trial(sky, lambda body: daemon.upload(body, arrange="names")),
                rounds=15,
            )
            other = f"arrange=names {duration(names)}"
            table.add(sky.name, duration(auto), other, 100 * (auto - names) / auto, TARGET)
