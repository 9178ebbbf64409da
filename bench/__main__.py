"""Runs the sections, prints their tables, and sums up each target by its worst case."""

import argparse
import importlib
import os
import re
import tempfile
from pathlib import Path

import cv2

from bench.chart import chart
from bench.measure import Bench
from bench.report import COLUMNS, Row, Table, markdown, worst_cases
from bench.skies import Studio, from_folder

SECTIONS = [
    *("png", "lossy", "quality", "kinds", "sizes", "projections", "materials"),
    *("cold", "first_picture", "presets", "thumbs", "arranging"),
    *("workers", "large", "many", "memory", "uploads", "overload"),
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--build", type=Path, default="build", help="the folder that holds skyboxd")
    parser.add_argument("--faces", type=Path, nargs="*", default=[], help="folders of six faces")
    parser.add_argument("--only", nargs="*", choices=SECTIONS, default=[], help="sections to run")
    parser.add_argument("--publish", type=Path, help="a page whose table and chart to refresh")
    arguments = parser.parse_args()
    if arguments.publish and arguments.only:
        parser.error("a page shows every section, so --publish does not go with --only")
    return arguments


def run_section(name: str, bench: Bench) -> list[Row]:
    section = importlib.import_module(f"bench.sections.{name}")
    print(f"## {name}: {str(section.__doc__).splitlines()[0]}\n", flush=True)
    table = Table()
    section.run(bench, table)
    print(markdown(COLUMNS, [row.cells() for row in table.rows]), flush=True)
    return table.rows


def describe_run(bench: Bench) -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = (
        f"{len(os.sched_getaffinity(0))} cores of {models[0] if models else os.uname().machine}"
    )
    skies = ", ".join(sky.name for sky in bench.skies)
    return f"Measured on {machine}, with OpenCV {cv2.__version__}. Skies: {skies}."


def publish(page: Path, summary: str, svg: str) -> None:
    before, opening, rest = page.read_text().partition("<!-- results -->\n")
    _, closing, after = rest.partition("<!-- end -->")
    page.write_text(before + opening + summary + closing + after)
    page.with_suffix(".svg").write_text(svg)


def main() -> None:
    arguments = parse_arguments()
    cv2.setNumThreads(1)
    output = arguments.build / "bench"
    output.mkdir(parents=True, exist_ok=True)
    studio = Studio(output / "skies")
    skies = [from_folder(folder) for folder in arguments.faces] or [studio.faces("photograph")]
    with tempfile.TemporaryDirectory(dir=output) as scratch:
        bench = Bench(arguments.build, skies, studio, Path(scratch))
        rows = [row for name in arguments.only or SECTIONS for row in run_section(name, bench)]

    worst = worst_cases(rows)
    lines = [[name, *row.cells()] for name, row in worst.items()]
    summary = f"{describe_run(bench)}\n\n{markdown(['job', 'worst case', *COLUMNS[1:]], lines)}"
    svg = chart({name: row for name, row in worst.items() if row.is_speedup})
    print(f"## Every target\n\n{summary}")
    (output / "speed.svg").write_text(svg)
    if arguments.publish:
        publish(arguments.publish, summary, svg)


if __name__ == "__main__":
    main()
