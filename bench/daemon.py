"""Runs skyboxd on loopback, and talks to it as any client would."""

import itertools
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread
from typing import IO, Any
from urllib.parse import urlencode

import psutil

from bench.geometry import Camera
from bench.skies import Sky

BOUNDARY = "2f6c1d0e9b7a4c58"
serials = itertools.count()


def form(sky: Sky) -> bytes:
    """An upload that no cache has seen: one file gains a few bytes past its picture's end."""
    pieces = []
    for path in sky.files:
        disposition = f'Content-Disposition: form-data; name="file"; filename="{path.name}"'
        pieces += [f"\r\n--{BOUNDARY}\r\n{disposition}\r\n\r\n".encode(), path.read_bytes()]
    return b"".join([*pieces, f"{next(serials)}\r\n--{BOUNDARY}--\r\n".encode()])


class Busy(SystemExit):
    """A 503, which only a section that overloads the daemon catches."""


class Client:
    """One connection, kept alive. Any answer but a success ends the benchmark."""

    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=300)
        self._last_used = 0.0

    def request(self, path: str, body: bytes | None = None, **query: object) -> bytes:
        if time.monotonic() - self._last_used > 5:  # the daemon hangs up on idle clients
            self._connection.close()
        target = f"{path}?{urlencode(query)}"
        headers = {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"} if body else {}
        self._connection.request("POST" if body else "GET", target, body, headers)
        response = self._connection.getresponse()
        content = response.read()
        self._last_used = time.monotonic()
        if response.status >= 300:
            refusal = Busy if response.status == 503 else SystemExit
            raise refusal(f"{target}: {response.status} {content.decode()}")
        return content

    def upload(self, body: bytes, **query: object) -> Any:
        """Stores a form(), and returns its record."""
        return json.loads(self.request("/skyboxes", body, **query))

    def render(self, sky_id: str, camera: Camera, size: tuple[int, int], **query: object) -> bytes:
        view = {"yaw": camera.yaw, "pitch": camera.pitch, "width": size[0], "height": size[1]}
        return self.request("/render", None, id=sky_id, **view, **query)

    def metric(self, name: str) -> float:
        lines = self.request("/metrics").decode().splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(f"{name} "))


class Daemon(Client):
    def __init__(self, pid: int, port: int) -> None:
        super().__init__(port)
        self.port = port
        self._process = psutil.Process(pid)

    def cpu_seconds(self) -> float:
        """Of all its threads, in user space and the kernel."""
        return time.clock_gettime(~self._process.pid << 3 | 2)  # as clock_getcpuclockid() gives it

    def wait_until_idle(self) -> None:
        """It writes an upload's levels to disk after it has answered."""
        for _ in range(200):
            before = self.cpu_seconds()
            time.sleep(0.05)
            if self.cpu_seconds() - before < 0.001:
                return

    def store(self, sky: Sky) -> Any:
        """Uploads it ahead of a measurement, and returns its record."""
        record = self.upload(form(sky))
        self.wait_until_idle()
        return record

    def resident_bytes(self) -> int:
        """Its own and its children's."""
        total = 0
        for process in [self._process, *self._process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total

    def memory_file_bytes(self) -> int:
        """Of the levels that it holds in memory files, which are not resident unless mapped."""
        sizes = {}
        for descriptor in Path(f"/proc/{self._process.pid}/fd").iterdir():
            with suppress(OSError):
                if descriptor.readlink().name.startswith("memfd:"):
                    status = descriptor.stat()
                    sizes[status.st_ino] = status.st_blocks * 512
        return sum(sizes.values())


def wait_for_port(log: IO[str]) -> int:
    """Afterwards the log is read and dropped, as if by a service manager."""
    lines = []
    for line in log:
        if found := re.search(r"listening on http://127\.0\.0\.1:(\d+)", line):
            Thread(target=log.read, daemon=True).start()
            return int(found[1])
        lines.append(line)
    raise SystemExit(f"skyboxd did not start:\n{''.join(lines)}")


@contextmanager
def run_daemon(build: Path, data: Path | None = None, **options: object) -> Iterator[Daemon]:
    """`options` are flags, as in cache_mb=64. With no `data` it starts empty and leaves nothing."""
    with tempfile.TemporaryDirectory(dir=build / "bench") as scratch:
        options = {"listen": "127.0.0.1:0", "data": data or Path(scratch, "data"), **options}
        command = [str(build / "skyboxd")]
        for name, value in options.items():
            command += [f"--{name.replace('_', '-')}", str(value)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            assert process.stderr
            try:
                yield Daemon(process.pid, wait_for_port(process.stderr))
            finally:
                process.terminate()
