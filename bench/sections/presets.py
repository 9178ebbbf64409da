"""Wall time to upload a sky and get its eight shop pictures."""

from bench.daemon import Daemon
from bench.geometry import Camera
from bench.measure import Bench, race, upload_trial, wall
from bench.peers import face_files, ffmpeg
from bench.report import Table, Target
from bench.skies import Sky

TARGET = Target("Upload and eight presets: wall time", least=4)
PRESETS = {
    "unity-icon.png": (160, 160),
    "unity-card.png": (420, 280),
    "unity-cover.png": (1950, 1300),
    "social.png": (1200, 630),
    "fab.jpg": (1920, 1080),
    "itch.png": (630, 500),
    "sketchfab.png": (1024, 576),
    "godot.png": (256, 256),
}


def measure(bench: Bench, daemon: Daemon, sky: Sky, table: Table) -> None:
    record = daemon.store(sky)
    files, camera = face_files(sky, record), Camera(**record["best_view"])
    outputs = {bench.scratch / name: size for name, size in PRESETS.items()}

    def upload_and_render(body: bytes) -> None:
        sky_id = daemon.upload(body)["id"]
        for path in outputs:
            path.write_bytes(daemon.request("/render", id=sky_id, preset=path.stem))

    def ffmpeg_for_each() -> None:
        for path, size in outputs.items():
            ffmpeg(files, camera, {path: size})

    ours, eight_runs, one_run = race(
        upload_trial(daemon, sky, upload_and_render),
        wall(ffmpeg_for_each),
        wall(lambda: ffmpeg(files, camera, outputs)),
        rounds=5,
    )
    table.speedup(sky.name, [ours, eight_runs], "ffmpeg, eight runs,", TARGET)
    table.speedup(sky.name, [ours, one_run], "ffmpeg, one run,", TARGET)


def run(bench: Bench, table: Table) -> None:
    with bench.daemon() as daemon:
        for sky in bench.skies:
            measure(bench, daemon, sky, table)
