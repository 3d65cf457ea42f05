"""The floor, and other pollers, on the same documents. Costs are in milliseconds of CPU for each request."""

import contextlib
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from origins import Nginx
from rig import Process, cpu_of_command, program, scratch

REQUESTS = 60_000


def validators(url: str) -> list[str]:
    """The header that makes a request for `url` conditional, if it has an ETag."""
    head = subprocess.run(["curl", "-skI", "--noproxy", "*", url], capture_output=True, text=True, check=True).stdout
    return [f"If-None-Match:{line[5:]}" for line in head.splitlines() if line.lower().startswith("etag:")]


def h2load(url: str) -> float:
    headers = [f"--header={header}" for header in validators(url)]
    return cpu_of_command(["h2load", "--h1", f"-n{REQUESTS}", "-c6", *headers, url]) * 1000 / REQUESTS


def bare_curl(url: str) -> float:
    with scratch() as folder:
        source = Path(__file__).with_name("bare_curl.c")
        subprocess.run(["cc", "-O2", source, "-o", folder / "bare_curl", "-lcurl"], check=True)
        start_up, whole = (
            cpu_of_command([f"{folder}/bare_curl", url, bursts, *validators(url)]) for bursts in ("0", "100")
        )
        return (whole - start_up) * 1000 / 5000


@contextlib.contextmanager
def running_collectd(url: str, count: int) -> Iterator[Process]:
    with scratch() as folder:
        blocks = "".join(
            f'<URL "{url}?n={n}">\nInstance "f{n}"\n<Key "total">\nType "gauge"\n</Key>\n</URL>\n' for n in range(count)
        )
        # It refuses to keep quiet without a writer, and this one is given nothing to send to.
        plugins = "LoadPlugin curl_json\nLoadPlugin network\n"
        head = f'Hostname "bench"\nFQDNLookup false\nInterval 1\nBaseDir "{folder}"\n{plugins}'
        (folder / "collectd.conf").write_text(f"{head}<Plugin curl_json>\n{blocks}</Plugin>\n")
        command = [program("collectd"), "-f", "-C", f"{folder}/collectd.conf"]
        with contextlib.closing(Process(command, folder / "output")) as process:
            yield process


def collectd(server: Nginx, url: str, count: int, seconds: float) -> tuple[float, float]:
    """The cost, and peak memory in MB."""
    with running_collectd(url, count) as process:
        time.sleep(3)
        requests, cpu = server.requests(), process.cpu
        time.sleep(seconds)
        return (process.cpu - cpu) * 1000 / (server.requests() - requests), process.megabytes("VmHWM")


def urlwatch(url: str, count: int) -> float:
    """A second run, which has the first one's data to compare with."""
    with scratch() as folder:
        (folder / "urls.yaml").write_text("---\n".join(f"url: {url}?n={n}\n" for n in range(count)))
        files = {"urls": "urls.yaml", "config": "config.yaml", "cache": "cache.db", "hooks": "hooks.py"}
        command = ["urlwatch", *(f"--{option}={folder / name}" for option, name in files.items())]
        cpu_of_command(command)
        return cpu_of_command(command) * 1000 / count
