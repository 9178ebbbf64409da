"""CPU per 512x512 PNG with each material feature, effect and sample count."""

import json

from bench.measure import Bench, picture_cpu, race
from bench.report import Table

SIZE = (512, 512)
FEATURES = [
    ("tint", "0.6,0.5,0.4"),
    ("exposure", "auto"),
    ("rotation", "40"),
    ("orientation", "0.1,0.2,0.1,0.97"),
    ("filter", "nearest"),
    ("color_space", "linear"),
    ("samples", "4"),
    ("samples", "16"),
]


def run(bench: Bench, table: Table) -> None:
    with bench.daemon() as daemon:
        sky_id = daemon.store(bench.skies[0])["id"]
        effects = json.loads(daemon.request("/effects"))["effects"]
        plain = picture_cpu(daemon, sky_id, SIZE)
        for name, value in FEATURES + [("effect", effect["name"]) for effect in effects]:
            seconds = race(picture_cpu(daemon, sky_id, SIZE, **{name: value}), plain, rounds=3)
            table.cost(f"{name}={value}", seconds, "plain", None)
