"""The skies that are measured: folders of faces, and ones painted here from a seed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from bench.geometry import FACES, Array, face_rays

PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".webp"}
Painter = Callable[[int], Array]  # from a width to a 2:1 panorama, in OpenCV's BGR


@dataclass(frozen=True)
class Sky:
    name: str
    files: tuple[Path, ...]


def from_folder(folder: Path) -> Sky:
    files = [
        path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() in PICTURE_SUFFIXES
    ]
    if len(files) != 6:
        raise SystemExit(f"{folder} holds {len(files)} pictures; FACES takes folders of six faces")
    return Sky(folder.resolve().name, tuple(files))


def paint_smooth(width: int) -> Array:
    zenith_to_nadir = np.array([[[190, 90, 40]], [[245, 215, 190]], [[60, 75, 80]]], np.float32)
    column = cv2.resize(zenith_to_nadir, (1, 256), interpolation=cv2.INTER_CUBIC)
    glow = 1 + 0.1 * np.outer(np.hanning(256), np.sin(np.linspace(0, 2 * np.pi, 512)))
    small = (column * glow[..., None]).astype(np.float32)
    return np.asarray(cv2.convertScaleAbs(cv2.resize(small, (width, width // 2))))


def paint_photograph(width: int) -> Array:
    """Fractal noise with grain, which compresses about as a photograph does."""
    random = np.random.default_rng(1)
    clouds = cv2.resize(paint_smooth(512), (8, 4)).astype(np.float32)
    while clouds.shape[1] < min(width, 4096):
        clouds = cv2.pyrUp(np.pad(clouds, ((0, 0), (2, 2), (0, 0)), "wrap"))[:, 4:-4]
        strength = 40 * clouds.shape[1] ** -0.25
        clouds += strength * random.standard_normal((*clouds.shape[:2], 1), np.float32)
    picture = cv2.resize(cv2.convertScaleAbs(clouds), (width, width // 2))
    grain = random.integers(0, 6, (width // 16, width // 8, 3), np.uint8)
    return np.asarray(cv2.add(picture, np.tile(grain, (8, 8, 1))))


def paint_cartoon(width: int) -> Array:
    random = np.random.default_rng(2)
    picture = np.full((width // 2, width, 3), (240, 190, 90), np.uint8)
    picture[width // 4 :] = (70, 170, 90)
    for x, y, radius in random.uniform((0.05, 0.1, 0.004), (0.95, 0.3, 0.025), (120, 3)) * width:
        color = (255, 250, 250) if y < 0.22 * width else (50, 120, 40)
        cv2.circle(picture, (int(x), int(y)), int(radius), color, cv2.FILLED)
    return picture


def paint_hdr(width: int) -> Array:
    light = cv2.LUT(paint_photograph(width), np.linspace(0, 1, 256, dtype=np.float32) ** 2.2)
    cv2.circle(light, (width // 2, width // 6), width // 500, (9e3, 1e4, 1.2e4), cv2.FILLED)
    return np.asarray(light)


def star_faces(size: int) -> list[Array]:
    """Stars of one texel, the hardest kind to keep."""
    random = np.random.default_rng(3)
    faces = np.zeros((6 * size * size, 3), np.uint8)
    count = len(faces) // 500
    colors = random.uniform(0.3, 1, (count, 1)) * random.uniform(200, 255, (count, 3))
    faces[random.integers(0, len(faces), count)] = colors
    return list(faces.reshape(6, size, size, 3))


def cut_faces(panorama: Array, size: int) -> list[Array]:
    height, width = panorama.shape[:2]
    faces = []
    for face in FACES:
        x, y, z = face_rays(face, size)
        across = (np.arctan2(x, -z) / (2 * np.pi) + 0.5) * width - 0.5
        down = np.clip(np.arctan2(np.hypot(x, z), y) / np.pi * height - 0.5, 0, height - 1)
        faces.append(
            cv2.remap(panorama, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
        )
    return faces


PAINTERS: dict[str, Painter] = {
    "photograph": paint_photograph,
    "smooth": paint_smooth,
    "cartoon": paint_cartoon,
    "hdr": paint_hdr,
}


@dataclass(frozen=True)
class Studio:
    """Paints each sky once, and keeps it in a folder for later runs."""

    folder: Path

    def faces(self, kind: str, size: int = 2048) -> Sky:
        suffix = "jpg" if kind == "photograph" else "png"
        files = tuple(self.folder / f"{kind}-{size}-{face}.{suffix}" for face in FACES)
        if not all(path.exists() for path in files):
            faces = (
                star_faces(size) if kind == "stars" else cut_faces(PAINTERS[kind](4 * size), size)
            )
            for path, face in zip(files, faces):
                self._save(path, face)
        return Sky(kind, files)

    def panorama(self, width: int, suffix: str) -> Sky:
        path = self.folder / f"panorama-{width}.{suffix}"
        if not path.exists():
            self._save(path, PAINTERS["photograph" if suffix == "jpg" else "hdr"](width))
        return Sky(f"{width}x{width // 2} {suffix}", (path,))

    def _save(self, path: Path, picture: Array) -> None:
        settings = {
            ".jpg": [cv2.IMWRITE_JPEG_QUALITY, 90],
            ".exr": [cv2.IMWRITE_EXR_TYPE, cv2.IMWRITE_EXR_TYPE_HALF],
        }
        self.folder.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_stem("unfinished")
        cv2.imwrite(str(unfinished), picture, settings.get(path.suffix, []))
        unfinished.rename(path)
