"""The daemon on PostgreSQL, with a standby beside it, and with the database near or far."""

import contextlib
import importlib
import sys
import time

from origins import Nginx
from report import row, table
from rig import ROOT, Pollerd, feeds, percentile, pollerd

FEEDS = 1000
SECONDS = 10


def answer_times(daemon: Pollerd) -> list[float]:
    times = []
    deadline = time.monotonic() + SECONDS
    while time.monotonic() < deadline:
        start = time.perf_counter()
        daemon.fetch("/v1/feeds/f0")
        times.append(time.perf_counter() - start)
        time.sleep(0.005)
    return times


def sharing(server: Nginx) -> None:
    # The tests' server and relay.
    sys.path.append(str(ROOT / "Tests/EndToEnd"))
    helpers = importlib.import_module("postgres")
    table(
        "1,000 feeds that change every second",
        "Events a second",
        "CPU, ms a poll",
        "The standby's CPU, ms a poll",
        "A snapshot's median, ms",
        "p99, ms",
    )
    polled = feeds(FEEDS, server.url("changed", "1k"), 'every = "1s"')
    with helpers.Postgres(parent="/var/tmp") as postgres, contextlib.closing(helpers.Relay(postgres.port, 0.02)) as far:
        for name, port in ("PostgreSQL on loopback", postgres.port), ("PostgreSQL 20 ms away", far.port):
            config = f'[daemon]\nstore = "{postgres.url(postgres.new_database(), port)}"\n{polled}'
            with pollerd(config) as active, pollerd(config) as standby:
                active.settle()
                time.sleep(2)
                first, began = active.get("/v1/status")["event_id"], time.monotonic()
                before = active.cpu, standby.cpu
                time.sleep(SECONDS)
                after = active.cpu, standby.cpu
                events = active.get("/v1/status")["event_id"] - first
                rate = events / (time.monotonic() - began)
                costs = [f"{(end - start) * 1000 / events:.3f}" for start, end in zip(before, after, strict=True)]
                times = answer_times(active)
                row(name, f"{rate:.0f}", *costs, *(f"{percentile(times, part) * 1000:.2f}" for part in (0.5, 0.99)))
