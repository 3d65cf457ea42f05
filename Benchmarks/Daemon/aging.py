"""What a poll and a read cost once a store is old."""

import contextlib
import json
import sqlite3
import statistics
import time
from collections.abc import Callable

from origins import Nginx, ScriptedOrigin
from report import row, table
from rig import Pollerd, pollerd, scratch

SAMPLES = 20
# A reader's place in the log is stored up to a second after its event, in a write of its own.
CURSOR_DELAY = 1.1


def feed(name: str, provider: str, origin: ScriptedOrigin, more: str = "") -> str:
    return f'[feeds.{name}]\nprovider = "{provider}"\nurl = "{origin.url}/{name}"\nevery = "1d"\n{more}\n'


def news(first: int, count: int = 20) -> str:
    items = "".join(
        f"<item><guid>https://news.example/{n}</guid><title>Story {n} of the day</title>"
        f"<link>https://news.example/{n}</link><description>What happened in story {n}.</description></item>"
        for n in reversed(range(first, first + count))
    )
    return f"<rss><channel><title>News</title>{items}</channel></rss>"


def age(daemon: Pollerd, origin: ScriptedOrigin, name: str, items: int) -> None:
    """Passes that many items through the feed's window."""
    step = min(items, 10_000)
    for first in range(0, items, step):
        origin.refresh(daemon, name, news(first, step))
    origin.refresh(daemon, name, news(items))


def measure(title: str, daemon: Pollerd, poll: Callable[[int], None]) -> None:
    time.sleep(CURSOR_DELAY)
    cpu, written = daemon.cpu, daemon.written
    for number in range(1, SAMPLES + 1):
        poll(number)
        time.sleep(CURSOR_DELAY)
    row(title, f"{(daemon.cpu - cpu) * 1000 / SAMPLES:.1f}", f"{(daemon.written - written) / 1000 / SAMPLES:.0f}")


def aged_window(origin: ScriptedOrigin, items: int) -> None:
    with pollerd(feed("news", "rss", origin)) as daemon:
        age(daemon, origin, "news", items)
        measure(f"News, after {items:,} others", daemon, lambda n: origin.refresh(daemon, "news", news(items + n)))


def drifted_list(origin: ScriptedOrigin, items: int) -> None:
    def prices(extra: int, drift: int) -> str:
        return json.dumps([{"id": n, "price": n + drift} for n in range(-extra, items)])

    rule = 'rules = [{ path = "$[*].price", min_change = 10 }]'
    with pollerd(feed("list", "json", origin, rule)) as daemon:
        origin.refresh(daemon, "list", prices(0, 0))
        origin.refresh(daemon, "list", prices(0, 3))
        title = f"A list of {items:,}, each with a baseline"
        measure(title, daemon, lambda n: origin.refresh(daemon, "list", prices(n, 3)))


def million_events(origin: ScriptedOrigin) -> None:
    config = feed("rare", "json", origin) + feed("busy", "json", origin)
    with scratch() as folder:
        with contextlib.closing(Pollerd(folder, config)) as daemon:
            for name in "rare", "busy":
                origin.refresh(daemon, name, "{}")
            first = daemon.get("/v1/status")["event_id"] + 1
        last, now = 1_000_000, int(time.time() * 1000)
        text = b'{"id":%d,"feed":"busy","type":"changed","summary":"' + b"x" * 200 + b'"}'
        with contextlib.closing(sqlite3.connect(daemon.state / "pollerd.db")) as database, database:
            rows = ((n, now - (last - n) * 1000, text % n) for n in range(first, last + 1))
            database.executemany("INSERT INTO events VALUES (?, ?, 'busy', 'changed', ?)", rows)
            database.execute("UPDATE notes SET value = ? WHERE kind = 'cursor'", (str(last).encode(),))
        table("Among a million events", "Median, ms")
        with contextlib.closing(Pollerd(folder, config)) as daemon:
            for query in "feed=rare", "type=recovered", "since=1m":
                times = []
                for _ in range(SAMPLES):
                    start = time.perf_counter()
                    daemon.fetch(f"/v1/events?{query}")
                    times.append(time.perf_counter() - start)
                row(f"`{query}`", f"{statistics.median(times) * 1000:.1f}")


def aging(_: Nginx) -> None:
    with contextlib.closing(ScriptedOrigin()) as origin:
        table("One new item", "CPU, ms", "Written, KB")
        for items in 100, 100_000:
            aged_window(origin, items)
        for items in 10_000, 100_000:
            drifted_list(origin, items)
        million_events(origin)
