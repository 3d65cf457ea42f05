"""How soon a page of `pollerd web` is ready, with very many feeds or a very long history."""

import contextlib
import ctypes
import http.client
import json
import math
import sqlite3
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from origins import Nginx, ScriptedOrigin
from report import row, table
from rig import POLLERD, Pollerd, Process, feeds, free_port, pollerd, scratch, wait_until

SAMPLES = 20
FEEDS = 10_000
VERSIONS = 100_000
MINUTE = 60_000


class Site(Process):
    def __init__(self, daemon: Pollerd) -> None:
        self.port = free_port()
        command = [POLLERD, "web", f"--socket={daemon.socket}", f"--listen=127.0.0.1:{self.port}"]
        super().__init__(command, daemon.state.parent / "site-output")
        wait_until(lambda: self.fetch("/site.css"))

    def fetch(self, path: str) -> bytes:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            if response.status != 200:
                raise OSError(f"{path}: {response.status}")
            return response.read()

    def measure(self, title: str, path: str, showing: str) -> None:
        """`showing` is what the page must hold for its time to count."""
        times = []
        for _ in range(SAMPLES):
            start = time.perf_counter()
            page = self.fetch(path)
            times.append((time.perf_counter() - start) * 1000)
            if showing.encode() not in page:
                raise RuntimeError(f"{path} lacks {showing!r}")
        row(title, f"{statistics.median(times):.0f}", f"{max(times):.0f}", f"{len(page) / 1000:.0f}")


class Checksum:
    """The store's checksum of a version: the low half of its XXH3."""

    class Hash(ctypes.Structure):
        _fields_ = (("low", ctypes.c_int64), ("high", ctypes.c_int64))

    def __init__(self) -> None:
        self.function = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
        self.function.restype = self.Hash

    def __call__(self, data: bytes) -> int:
        return int(self.function(data, ctypes.c_size_t(len(data))).low)


def readings(number: int) -> dict[str, float]:
    return {
        name: round(10 + 5 * math.sin(number / pace), 3) for name, pace in zip("abcd", (9, 90, 900, 9000), strict=True)
    }


def add_past(store: Path) -> None:
    """Puts a version and an event for each earlier minute before the feed's only version, as polling would take hours.

    Each version is its own base, which is the dearest kind to read.
    """
    checksum = Checksum()
    with contextlib.closing(sqlite3.connect(store)) as database, database:
        (first,) = database.execute("SELECT min(time) FROM versions").fetchone()
        database.execute("DELETE FROM events")
        for number in range(1, VERSIONS + 1):
            moment = first - (VERSIONS + 1 - number) * MINUTE
            data = json.dumps(readings(number), separators=(",", ":")).encode()
            # One instruction: copy the whole base.
            delta = bytes([len(data) * 2 + 1, 0])
            database.execute("INSERT INTO bases (feed, time, json) VALUES ('long', ?, ?)", (moment, data))
            database.execute(
                "INSERT INTO versions VALUES ('long', ?, ?, 0, ?, ?)", (moment, moment, checksum(data), delta)
            )
            old, new = readings(number - 1), readings(number)
            event = {
                "id": number,
                "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment // 1000)),
                "feed": "long",
                "type": "changed",
                "summary": f"long: a {old['a']} → {new['a']}",
                "changes": [{"op": "changed", "path": f"/{name}", "old": old[name], "new": new[name]} for name in new],
            }
            text = json.dumps(event, separators=(",", ":"), ensure_ascii=False).encode()
            database.execute("INSERT INTO events VALUES (?, ?, 'long', 'changed', ?)", (number, moment, text))
        database.execute("UPDATE notes SET value = ? WHERE kind = 'cursor'", (str(VERSIONS).encode(),))


@contextlib.contextmanager
def long_history() -> Iterator[Pollerd]:
    with contextlib.closing(ScriptedOrigin()) as origin, scratch() as folder:
        config = f'[feeds.long]\nprovider = "json"\nurl = "{origin.url}/long"\nevery = "1d"\n'
        origin.bodies["/long"] = json.dumps(readings(0)).encode()
        with contextlib.closing(Pollerd(folder, config)) as daemon:
            daemon.settle()
        add_past(daemon.state / "pollerd.db")
        with contextlib.closing(Pollerd(folder, config)) as daemon:
            yield daemon


def pages(server: Nginx) -> None:
    table("A page of the site", "Median, ms", "Slowest, ms", "Size, KB")
    with pollerd(feeds(FEEDS, server.url("changed", "1k"), 'every = "1m"')) as daemon:
        daemon.settle()
        with contextlib.closing(Site(daemon)) as site:
            site.measure(f"{FEEDS:,} feeds: the overview", "/", f"of {FEEDS}")
            site.measure(f"{FEEDS:,} feeds: a search", "/?q=f99", "feed-f99")
            site.measure(f"{FEEDS:,} feeds: one of them", "/feeds/f500", "Compare with earlier")
            site.measure(f"{FEEDS:,} feeds: the events", "/events", "Older")
    with long_history() as daemon, contextlib.closing(Site(daemon)) as site:
        site.measure(f"{VERSIONS:,} versions: the feed, with 4 plots of them all", "/feeds/long?range=all", "thinned")
        site.measure(f"{VERSIONS:,} versions: its events, half way back", "/feeds/long?before=50000", "event-49999")
        site.measure(f"{VERSIONS:,} versions: the diff over 30 days", "/feeds/long/diff?since=30d", "4 differences")
