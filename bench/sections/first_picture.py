"""Wall time from files that the daemon has never seen to a 512x512 PNG."""

from collections.abc import Callable
from pathlib import Path

from bench.geometry import Camera
from bench.measure import Bench, race, upload_trial, wall
from bench.peers import face_files, ffmpeg
from bench.report import Table, Target
from bench.skies import Sky

CAMERA, SIZE = Camera(30, 10), (512, 512)
POSTED = Target("POST /render, six faces: wall time", least=4)
PANORAMA = Target("Panorama to first picture: wall time", least=1)


def run(bench: Bench, table: Table) -> None:
    def compare(
        sky: Sky, files: list[Path], send: Callable[[bytes], bytes], target: Target
    ) -> None:
        theirs = wall(lambda: ffmpeg(files, CAMERA, {bench.scratch / "view.png": SIZE}))
        table.speedup(sky.name, race(upload_trial(daemon, sky, send), theirs), "ffmpeg", target)

    with bench.daemon() as daemon:

        def post(body: bytes) -> bytes:
            return daemon.request("/render", body, yaw=CAMERA.yaw, pitch=CAMERA.pitch)

        def store_and_render(body: bytes) -> bytes:
            return daemon.render(daemon.upload(body)["id"], CAMERA, SIZE)

        for sky in bench.skies:
            compare(sky, face_files(sky, daemon.store(sky)), post, POSTED)
        for sky in bench.studio.panorama(8192, "jpg"), bench.studio.panorama(4096, "exr"):
            compare(sky, list(sky.files), store_and_render, PANORAMA)
