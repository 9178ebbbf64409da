"""Likeness at 256x256 to a picture with 144 samples a pixel, averaged in linear light."""

import cv2
import numpy as np

from bench.geometry import Array, Camera, cameras
from bench.measure import Bench, Rivals
from bench.peers import OpenCV, decode
from bench.report import Table, Target

SIZE = (256, 256)
SAMPLES = 12  # each way: finer than the texels of a 2048 face, anywhere in the view
CLOSER = Target("256x256: PSNR gained", least=3, unit=" dB")
STARLIGHT = Target("256x256: starlight kept", least=90, unit="%")

STORED = np.linspace(0, 1, 256, dtype=np.float32)
LIGHT = np.where(STORED <= 0.04045, STORED / 12.92, ((STORED + 0.055) / 1.055) ** 2.4)


def supersample(opencv: OpenCV, camera: Camera) -> Array:
    """In linear light."""
    maps = opencv.maps(camera, (SIZE[0] * SAMPLES, SIZE[1] * SAMPLES))
    fine = cv2.remap(cv2.LUT(opencv.atlas, LIGHT), *maps, cv2.INTER_LINEAR)
    return np.asarray(cv2.resize(fine, SIZE, interpolation=cv2.INTER_AREA))


def psnr(picture: Array, light: Array) -> float:
    errors = picture / 255 - np.interp(light, LIGHT, STORED)
    return float(-10 * np.log10(np.mean(errors**2)))


def run(bench: Bench, table: Table) -> None:
    views, stars = cameras(4), bench.studio.faces("stars")
    with bench.daemon() as daemon:
        for sky in [*bench.skies, stars]:
            rivals = Rivals(daemon, sky)
            opencv = rivals.opencv
            truth = np.array([supersample(opencv, camera) for camera in views])
            pictures = [
                np.array([decode(daemon.render(rivals.id, camera, SIZE)) for camera in views]),
                np.array([decode(opencv.render(opencv.maps(camera, SIZE))) for camera in views]),
            ]
            ours, theirs = (psnr(each, truth) for each in pictures)
            table.add(sky.name, f"{ours:.1f} dB", f"OpenCV {theirs:.1f} dB", ours - theirs, CLOSER)
            if sky is stars:
                ours, theirs = (100 * LIGHT[each].mean() / truth.mean() for each in pictures)
                table.add("starlight", f"{ours:.0f}%", f"OpenCV {theirs:.0f}%", ours, STARLIGHT)
