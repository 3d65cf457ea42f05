"""Measures the release daemon on loopback, and prints Markdown.

usage: bench.py [SECTION ...]   (all by default; about 18 minutes)
"""

import contextlib
import json
import os
import resource
import selectors
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import hostile
import peers
import shapes
from aging import aging
from alerting import alerting
from formats import formats
from origins import HeldOrigin, Nginx, nginx
from pages import pages
from report import row, table
from rig import POLLERD, Pollerd, feeds, percentile, pollerd, scratch, wait_until
from sharing import sharing
from streaming import streaming

FEEDS = 1000
SECONDS = 10
EVERY_SECOND = 'every = "1s"'
PLAIN = [("unchanged", "1k"), ("unchanged", "50k"), ("changed", "1k"), ("changed", "50k")]


def cost(server: Nginx) -> None:
    table("Reply", "h2load, ms", "Bare libcurl, ms", "pollerd, ms", "Times h2load", "Polls a second", "Peak RSS, MB")
    cases = [(*case, False) for case in [*PLAIN, ("conditional", "50k")]]
    for kind, size, tls in [*cases, ("unchanged", "1k", True), ("changed", "50k", True)]:
        url = server.url(kind, size, tls)
        floor = statistics.median(peers.h2load(url) for _ in range(3))
        bare = "" if tls else f"{peers.bare_curl(url):.3f}"
        trust = [f'tls = {{ ca = "{server.folder}/cert.pem" }}'] if tls else []
        with pollerd(feeds(FEEDS, url, EVERY_SECOND, *trust)) as daemon:
            daemon.settle()
            time.sleep(2)
            each, rate = daemon.cost(SECONDS)
            name = f"{size} {kind}{', TLS' if tls else ''}"
            row(
                name,
                f"{floor:.3f}",
                bare,
                f"{each:.3f}",
                f"{each / floor:.1f}",
                f"{rate:.0f}",
                f"{daemon.megabytes('VmHWM'):.0f}",
            )


def others(server: Nginx) -> None:
    table("Reply", "collectd, ms", "collectd's peak RSS, MB", "urlwatch, ms")
    for kind, size in PLAIN:
        url = server.url(kind, size)
        each, memory = peers.collectd(server, url, FEEDS, SECONDS)
        row(f"{size} {kind}", f"{each:.3f}", f"{memory:.0f}", f"{peers.urlwatch(url, FEEDS):.1f}")


def waiting(server: Nginx) -> None:
    table("Waiting for 10 s", "Private memory, MB", "Wake-ups", "CPU, ms")

    def measure(name: str, daemon: Pollerd) -> None:
        time.sleep(3)
        wakeups, cpu = daemon.wakeups, daemon.cpu
        time.sleep(SECONDS)
        row(name, f"{daemon.megabytes('RssAnon'):.1f}", daemon.wakeups - wakeups, f"{(daemon.cpu - cpu) * 1000:.1f}")

    with pollerd(feeds(3, server.url("unchanged", "1k"), 'every = "15m"')) as daemon:
        daemon.settle()
        measure("3 feeds", daemon)
    with contextlib.closing(HeldOrigin()) as origin, pollerd(feeds(5000, origin.url, origin.SETTING)) as daemon:
        origin.hold(5000)
        measure("5,000 held long polls", daemon)


def scale(server: Nginx) -> None:
    table("100,000 feeds, each once a minute", "Ready, s", "Polls a second", "CPU, ms a poll", "Peak RSS, MB")
    for kind in "unchanged", "changed":
        with pollerd(feeds(100_000, server.url(kind, "1k"), 'every = "1m"')) as daemon:
            daemon.settle()
            # By now every feed has reached its own place in the minute.
            time.sleep(45)
            each, rate = daemon.cost(30)
            row(
                f"1k {kind}",
                f"{daemon.ready_seconds:.1f}",
                f"{rate:.0f}",
                f"{each:.4f}",
                f"{daemon.megabytes('VmHWM'):.0f}",
            )


def flush_times() -> list[float]:
    times = []
    with scratch() as folder, open(folder / "file", "wb", buffering=0) as file:
        for _ in range(500):
            file.write(bytes(16 << 10))
            start = time.perf_counter()
            os.fdatasync(file.fileno())
            times.append(time.perf_counter() - start)
            time.sleep(0.005)
    return times


def event_times(readers: int, events: int) -> list[float]:
    """From the origin's reply to the last reader's event, at 100 events a second."""
    with (
        contextlib.closing(HeldOrigin()) as origin,
        pollerd(feeds(1, origin.url, origin.SETTING)) as daemon,
        selectors.DefaultSelector() as selector,
        contextlib.ExitStack() as stack,
    ):
        origin.hold(1)
        for _ in range(readers):
            reader = stack.enter_context(daemon.connect("/v1/events", accept="text/event-stream"))
            greeting = b""
            while b": store" not in greeting:
                greeting += reader.recv(4096)
            selector.register(reader, selectors.EVENT_READ, reader)
        times, start = [], time.perf_counter()
        for number in range(events):
            time.sleep(max(0, start + number / 100 - time.perf_counter()))
            sent, received = origin.answer(), 0
            while received < readers:
                ready = selector.select(30)
                if not ready:
                    raise TimeoutError("a reader missed an event")
                received += sum(key.data.recv(65536).count(b"\n\n") for key, _ in ready)
            times.append(time.perf_counter() - sent)
        return times


def snapshot_times(daemon: Pollerd, is_over: Callable[[], bool]) -> list[float]:
    times = []
    while not is_over():
        start = time.perf_counter()
        daemon.fetch("/v1/feeds/f0")
        times.append(time.perf_counter() - start)
        time.sleep(0.001)
    return times


def latency(server: Nginx) -> None:
    table("Latency", "Samples", "Median, ms", "p99, ms")

    def report(name: str, times: list[float]) -> None:
        row(name, len(times), f"{percentile(times, 0.5) * 1000:.2f}", f"{percentile(times, 0.99) * 1000:.2f}")

    def after(seconds: float) -> Callable[[], bool]:
        deadline = time.monotonic() + seconds
        return lambda: time.monotonic() > deadline

    report("One disk flush", flush_times())
    report("Reply to event, 1 reader", event_times(1, 1000))
    report("Reply to event at the last of 500 readers", event_times(500, 1000))
    small = feeds(1, server.url("unchanged", "1k"), 'every = "1h"')
    with pollerd(small) as daemon:
        daemon.settle()
        report("A snapshot", snapshot_times(daemon, after(5)))
        commands = {
            "`pollerd get`": f"{POLLERD} get f0 /total --socket {daemon.socket}",
            "`curl --unix-socket`": f"curl -sf --unix-socket {daemon.socket} http://localhost/v1/feeds/f0/data/total",
        }
        for name, command in commands.items():
            with scratch() as folder:
                subprocess.run(
                    ["hyperfine", "-N", "-w20", "-r300", f"--export-json={folder}/times", command],
                    check=True,
                    capture_output=True,
                )
                report(name, json.loads((folder / "times").read_text())["results"][0]["times"])
    with pollerd(small + feeds(1, server.url("changed", "30m"), 'every = "100ms"', prefix="large")) as daemon:
        daemon.settle()
        report("A snapshot while 30 MB replies are compared", snapshot_times(daemon, after(SECONDS)))


def endurance(server: Nginx) -> None:
    table("Endurance", "Measured")
    with pollerd(feeds(FEEDS, server.url("unchanged", "1k"), 'every = "100ms"')) as daemon:
        for polls in 100_000, 1_000_000:
            wait_until(lambda: daemon.get("/v1/status")["polls"] >= polls, timeout=600, pause=1)  # noqa: B023
            row(f"Private memory after {polls:,} polls", f"{daemon.megabytes('RssAnon'):.1f} MB")
        before = daemon.get("/v1/status")["polls"]
        trace = ["timeout", "5", "strace", "-f", "-etrace=fsync,fdatasync", f"-p{daemon.child.pid}"]
        calls = subprocess.run(trace, capture_output=True, text=True, check=False).stderr
        flushes = calls.count("sync(") if "attached" in calls else "unknown: strace cannot attach"
        row(f"Flushes in {daemon.get('/v1/status')['polls'] - before:,} unchanged polls", flushes)
    with pollerd(feeds(100, server.url("changed", "50k"), 'every = "100ms"')) as daemon:
        marks = []
        for _ in range(2):
            time.sleep(SECONDS)
            marks.append(((daemon.state / "pollerd.db").stat().st_size, daemon.get("/v1/status")["event_id"]))
        (size, events), (later_size, later_events) = marks
        row("Store growth for one changed field of 50 KB", f"{(later_size - size) / (later_events - events):.0f} bytes")


def limits(_: Nginx) -> None:
    table("Hostile reply, twice", "Error", "CPU, s", "The loop's CPU for one, ms", "Peak RSS, MB")
    for name, case in hostile.CASES.items():
        error, cpu, loop, peak = hostile.measure(case)
        row(name, error, f"{cpu:.2f}", f"{loop * 1000:.0f}", f"{peak:.0f}")


def comparing(_: Nginx) -> None:
    table("Two replies of 1 MB", "Changes", "CPU, s", "Peak RSS, MB", "And back again, MB")
    for name, make in shapes.pairs(999_000).items():
        changes, cpu, peak, last_peak = shapes.measure(make())
        row(name, changes, f"{cpu:.2f}", f"{peak:.0f}", f"{last_peak:.0f}")


def main() -> None:
    in_order = (
        cost,
        others,
        waiting,
        scale,
        latency,
        endurance,
        aging,
        formats,
        streaming,
        pages,
        alerting,
        sharing,
        limits,
        comparing,
    )
    sections = {section.__name__: section for section in in_order}
    if unknown := set(sys.argv[1:]) - sections.keys():
        sys.exit(f"no such section: {', '.join(unknown)}. They are {', '.join(sections)}")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with nginx() as server:
        for name in sys.argv[1:] or sections:
            sections[name](server)


if __name__ == "__main__":
    main()
