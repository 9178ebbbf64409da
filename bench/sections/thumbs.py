"""Wall time of `skybox thumbs` over a hundred skies, against ffmpeg run two at a time."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from bench.daemon import Daemon, form
from bench.geometry import Camera
from bench.measure import Bench, Size, wall
from bench.peers import face_files, ffmpeg
from bench.report import Table, Target
from bench.sections.presets import PRESETS
from bench.skies import Sky

SKY_COUNT = 100
SPEED = Target("skybox thumbs: wall time", least=2)
BUSY = Target("skybox thumbs: share of the cores kept busy", least=90, unit="%")
JOBS = {"one preset": {"unity-card.png": PRESETS["unity-card.png"]}, "eight presets": PRESETS}


def plant(sky: Sky, tree: Path) -> list[Path]:
    """Folders that no cache takes for one another: one file of each has its own last bytes."""
    folders = [tree / f"sky-{number}" for number in range(SKY_COUNT)]
    first, *others = sky.files
    for folder in folders:
        folder.mkdir(parents=True)
        (folder / first.name).write_bytes(first.read_bytes() + folder.name.encode())
        for path in others:
            (folder / path.name).symlink_to(path.resolve())
    return folders


def run_thumbs(bench: Bench, daemon: Daemon, tree: Path, out: Path, names: list[str]) -> None:
    command = [bench.build / "skybox", "thumbs", tree, "-o", out]
    options = [f"--server=127.0.0.1:{daemon.port}", *(f"-p{Path(name).stem}" for name in names)]
    subprocess.run([*map(str, command), *options], check=True, capture_output=True)
    if len(list(out.glob("sky-*/*"))) != SKY_COUNT * len(names):
        raise SystemExit(f"skybox thumbs left pictures out of {out}")


def measure(bench: Bench, folders: list[Path], job: str, table: Table) -> None:
    sky, sizes = bench.skies[0], JOBS[job]
    with bench.daemon() as daemon:
        record = daemon.upload(form(sky))
        psutil.cpu_percent()
        out = bench.scratch / job
        ours = wall(lambda: run_thumbs(bench, daemon, folders[0].parent, out, list(sizes)))()
        busy = psutil.cpu_percent()

    def run_ffmpeg(folder: Path) -> None:
        files = [folder / path.name for path in face_files(sky, record)]
        outputs: dict[Path, Size] = {out / folder.name / name: sizes[name] for name in sizes}
        ffmpeg(files, Camera(**record["best_view"]), outputs)

    with ThreadPoolExecutor(2) as pool:
        theirs = wall(lambda: list(pool.map(run_ffmpeg, folders)))()
    case = f"{SKY_COUNT} x {sky.name}, {job}"
    table.speedup(case, [ours, theirs], "ffmpeg, two at a time,", SPEED)
    table.add(f"{case}, cores busy", f"{busy:.0f}%", "", busy, BUSY)


def run(bench: Bench, table: Table) -> None:
    folders = plant(bench.skies[0], bench.scratch / "tree")
    for job in JOBS:
        measure(bench, folders, job, table)
