"""Settling misnamed faces by their seams, as a share of an upload's wall time."""

import subprocess

import cv2

from bench.daemon import Daemon
from bench.measure import Bench, race, upload_trial
from bench.peers import face_files, read_picture
from bench.report import Table, Target, duration
from bench.skies import Sky

TARGET = Target("Arranging by seams: share of an upload", most=5, unit="%")


def measure(bench: Bench, daemon: Daemon, sky: Sky, table: Table) -> None:
    record = daemon.store(sky)
    faces = [read_picture(path) for path in face_files(sky, record)]
    texels = b"".join(cv2.cvtColor(face, cv2.COLOR_BGR2RGBA) for face in faces)
    command = [str(bench.build / "bench/settle"), str(record["face_size"])]
    settling, upload = race(
        lambda: float(subprocess.check_output(command, input=texels)),
        upload_trial(daemon, sky, daemon.upload),
    )
    share = 100 * settling / upload
    table.add(sky.name, duration(settling), f"upload {duration(upload)}", share, TARGET)


def run(bench: Bench, table: Table) -> None:
    with bench.daemon() as daemon:
        for sky in bench.skies:
            measure(bench, daemon, sky, table)
