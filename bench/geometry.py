"""The camera and the cube, as docs/api.md defines them."""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

FOV = 60


@dataclass(frozen=True)
class Camera:
    yaw: float
    pitch: float

    def rotation(self) -> Array:
        yaw, pitch = np.radians([-self.yaw, self.pitch])
        turn = [[np.cos(yaw), 0, np.sin(yaw)], [0, 1, 0], [-np.sin(yaw), 0, np.cos(yaw)]]
        tilt = [[1, 0, 0], [0, np.cos(pitch), -np.sin(pitch)], [0, np.sin(pitch), np.cos(pitch)]]
        return np.asarray(np.array(turn) @ np.array(tilt), np.float32)

    def rays(self, width: int, height: int, fov: float = FOV) -> Array:
        """The world direction of each pixel, as three planes."""
        step = 2 * np.tan(np.radians(fov / 2)) / height
        x = ((np.arange(width) + 0.5 - width / 2) * step).astype(np.float32)
        y = ((height / 2 - 0.5 - np.arange(height)) * step).astype(np.float32)[:, None]
        return np.array([a * x + (b * y - c) for a, b, c in self.rotation()])


# In OpenGL's order, each with the camera that sees it upright.
FACES = {
    "right": Camera(90, 0),
    "left": Camera(-90, 0),
    "up": Camera(0, 90),
    "down": Camera(0, -90),
    "front": Camera(0, 0),
    "back": Camera(180, 0),
}


def face_rays(face: str, size: int) -> Array:
    return FACES[face].rays(size, size, 90)


def locate(rays: Array) -> tuple[Array, Array, Array]:
    """The face that each ray meets, and where: across and down, from -1 to 1."""
    x, y, z = rays
    reach = np.abs(rays).max(axis=0)
    meets = [x == reach, -x == reach, y == reach, -y == reach, -z == reach]
    face = np.select(meets, list(np.arange(5, dtype=np.uint8)), 5)
    across = np.select(meets, [z, -z, x, x, x], -x) / reach
    down = np.select(meets, [-y, -y, -z, z, -y], -y) / reach
    return face, across, down


def cameras(count: int) -> list[Camera]:
    """Spread round the horizon, the same in every run."""
    seeded = random.Random(count)
    return [
        Camera(round(360 * (i + seeded.random()) / count, 2), round(seeded.uniform(-20, 40), 2))
        for i in range(count)
    ]
