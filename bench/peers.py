"""The other ways to get the same pictures: OpenCV, ffmpeg and stb_image_write."""

import ctypes
import subprocess
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from bench.geometry import FACES, FOV, Array, Camera, locate
from bench.skies import Sky

FFMPEG = ["ffmpeg", "-loglevel", "error", "-nostdin", "-y"]
ENCODINGS = {
    "png": [],
    "jpeg": [cv2.IMWRITE_JPEG_QUALITY, 85],
    "webp": [cv2.IMWRITE_WEBP_QUALITY, 85],
}
Maps = tuple[Array, Array]


def encode(picture: Array, encoding: str = "png") -> bytes:
    return bytes(cv2.imencode(f".{encoding}", picture, ENCODINGS[encoding])[1])


def decode(file: bytes) -> Array:
    return np.asarray(cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_COLOR))


def read_picture(path: Path) -> Array:
    if cv2.haveImageReader(str(path)):
        return decode(path.read_bytes())
    return decode(subprocess.check_output([*FFMPEG, "-i", str(path), "-f", "apng", "-"]))


def face_files(sky: Sky, record: Any) -> list[Path]:
    """In the order of FACES. No peer can tell which file is which, so the record says."""
    by_name = {path.name: path for path in sky.files}
    return [by_name[record["faces"][face]["file"]] for face in FACES]


class OpenCV:
    """One remap() from an atlas of the faces, each with a border of one texel."""

    def __init__(self, sky: Sky, record: Any) -> None:
        self.face_size = size = int(record["face_size"])
        self.atlas = np.empty((2 * (size + 2), 3 * (size + 2), 3), np.uint8)
        cells = [cell for row in np.vsplit(self.atlas, 2) for cell in np.hsplit(row, 3)]
        for face, path, cell in zip(FACES, face_files(sky, record), cells):
            placed, picture = record["faces"][face], read_picture(path)
            upright = np.rot90(
                np.fliplr(picture) if placed["flip"] else picture, -placed["turn"] // 90
            )
            cv2.copyMakeBorder(upright, 1, 1, 1, 1, cv2.BORDER_REPLICATE, cell)

    def maps(self, camera: Camera, size: tuple[int, int]) -> Maps:
        """In fixed point, which is remap()'s fastest form."""
        face, across, down = locate(camera.rays(*size))
        cell, half = np.float32(self.face_size + 2), self.face_size / 2
        x = (face % 3).astype(np.float32) * cell + (across + 1) * half + 0.5
        y = (face // 3).astype(np.float32) * cell + (down + 1) * half + 0.5
        whole, fraction = cv2.convertMaps(x, y, cv2.CV_16SC2)
        return whole, fraction

    def render(self, maps: Maps, encoding: str = "png") -> bytes:
        return encode(cv2.remap(self.atlas, *maps, cv2.INTER_LINEAR), encoding)


def stb_png_size(picture: Array) -> int:
    sizes: list[int] = []
    sink = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int)
    on_output = sink(lambda context, data, size: sizes.append(size))
    height, width, channels = picture.shape
    pixels = ctypes.c_void_p(picture.ctypes.data)
    stb = ctypes.CDLL("libstb.so.0")
    stb.stbi_write_png_to_func(on_output, None, width, height, channels, pixels, 0)
    return sum(sizes)


def ffmpeg(files: list[Path], camera: Camera, outputs: dict[Path, tuple[int, int]]) -> None:
    """One run of v360, on all cores, from a panorama or from six faces in the order of FACES."""
    stack, layout = ("hstack=6,", "c6x1") if len(files) == 6 else ("", "equirect")
    graph = f"{stack}split={len(outputs)}" + "".join(f"[sky{i}]" for i in range(len(outputs)))
    arguments = []
    for i, (path, (width, height)) in enumerate(outputs.items()):
        across = 2 * np.degrees(np.arctan(np.tan(np.radians(FOV / 2)) * width / height))
        graph += f";[sky{i}]v360={layout}:flat:w={width}:h={height}:v_fov={FOV}:h_fov={across}"
        graph += f":yaw={(camera.yaw + 180) % 360 - 180}:pitch={camera.pitch}[view{i}]"
        arguments += ["-map", f"[view{i}]", "-frames:v", "1", str(path)]
    inputs = [word for path in files for word in ("-i", str(path))]
    subprocess.run([*FFMPEG, *inputs, "-filter_complex", graph, *arguments], check=True)
