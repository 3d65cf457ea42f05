"""The processes that the benchmark runs, and how they are measured."""

import contextlib
import json
import os
import resource
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
POLLERD = os.environ.get("POLLERD", str(ROOT / ".build/release/pollerd"))
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}


def program(name: str) -> str:
    return shutil.which(name) or f"/usr/sbin/{name}"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_until(is_done: Callable[[], object], timeout: float = 120, pause: float = 0.02) -> None:
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if is_done():
                return
        time.sleep(pause)
    raise TimeoutError("the benchmark waited in vain")


def percentile(samples: list[float], fraction: float) -> float:
    return sorted(samples)[min(int(len(samples) * fraction), len(samples) - 1)]


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    """In /var/tmp, since /tmp may be in memory, where a flush is free."""
    with tempfile.TemporaryDirectory(prefix="pollerd-", dir="/var/tmp") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def cpu_of_command(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=ENVIRONMENT, timeout=120)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Process:
    def __init__(self, command: list[str], output: Path) -> None:
        with open(output, "wb") as file:
            self.child = subprocess.Popen(command, stdout=file, stderr=file, env=ENVIRONMENT)
        self.proc = Path(f"/proc/{self.child.pid}")

    def close(self) -> None:
        self.child.terminate()
        try:
            self.child.wait(10)
        except subprocess.TimeoutExpired:
            self.child.kill()

    def _scheduling(self, column: int) -> int:
        return sum(int((task / "schedstat").read_text().split()[column]) for task in (self.proc / "task").iterdir())

    @property
    def cpu(self) -> float:
        """Seconds, user and system, of all threads."""
        return self._scheduling(0) / 1e9

    @property
    def wakeups(self) -> int:
        return self._scheduling(2)

    @property
    def written(self) -> int:
        """The bytes that it has sent towards the disk."""
        return int((self.proc / "io").read_text().split("write_bytes:")[1].split()[0])

    def megabytes(self, field: str) -> float:
        [line] = [line for line in (self.proc / "status").read_text().splitlines() if line.startswith(f"{field}:")]
        return int(line.split()[1]) * 1024 / 1e6


class Pollerd(Process):
    """Prints its events to a file, as JSON lines."""

    def __init__(self, folder: Path, config: str) -> None:
        (folder / "pollerd.toml").write_text(config)
        self.socket, self.state = str(folder / "sock"), folder / "state"
        command = [POLLERD, "run", f"--config={folder}/pollerd.toml", f"--state-dir={self.state}"]
        started = time.monotonic()
        super().__init__([*command, f"--socket={self.socket}", "--log=json"], folder / "output")
        wait_until(lambda: self.get("/v1/status"))
        self.ready_seconds = time.monotonic() - started

    def connect(self, path: str, accept: str = "*/*", method: str = "GET") -> socket.socket:
        client = socket.socket(socket.AF_UNIX)
        try:
            client.connect(self.socket)
            client.sendall(f"{method} {path} HTTP/1.0\r\nHost: localhost\r\nAccept: {accept}\r\n\r\n".encode())
        except OSError:
            client.close()
            raise
        return client

    def fetch(self, path: str, method: str = "GET") -> bytes:
        with self.connect(path, method=method) as client, client.makefile("rb") as answer:
            head, _, body = answer.read().partition(b"\r\n\r\n")
        if b" 200 " not in head[:16]:
            raise OSError(f"{path}: {head[:16]!r} {body[:200]!r}")
        return body

    def get(self, path: str) -> Any:
        return json.loads(self.fetch(path))

    def settle(self) -> None:
        """Waits until every feed has polled, and insists that all succeeded."""
        wait_until(lambda: self.get("/v1/status")["feeds"]["pending"] == 0, timeout=180, pause=0.5)
        if self.get("/v1/status")["feeds"]["failing"]:
            raise RuntimeError("a feed is failing")

    def cost(self, seconds: float) -> tuple[float, float]:
        """Milliseconds of CPU for each poll, and polls each second."""
        before, cpu = self.get("/v1/status")["polls"], self.cpu
        time.sleep(seconds)
        cpu = self.cpu - cpu
        polls = self.get("/v1/status")["polls"] - before
        return cpu * 1000 / polls, polls / seconds


@contextlib.contextmanager
def pollerd(config: str) -> Iterator[Pollerd]:
    with scratch() as folder, contextlib.closing(Pollerd(folder, config)) as daemon:
        yield daemon


def feeds(count: int, url: str, *lines: str, prefix: str = "f") -> str:
    settings = "\n".join(lines)
    return "".join(f'[feeds.{prefix}{n}]\nprovider = "json"\nurl = "{url}?n={n}"\n{settings}\n' for n in range(count))
