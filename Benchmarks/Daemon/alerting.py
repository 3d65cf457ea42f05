"""What alerts add to a poll, once `past` has a month to go through."""

import contextlib
import statistics
import time

from origins import Nginx
from report import row, table
from rig import Pollerd, feeds, scratch, wait_until

FEEDS = 50
# 30 days of a version every 15 minutes.
VERSIONS = 30 * 24 * 4
ALERTS = """alerts = [
  { name = "high", when = "value > 2 * max(past(value, '30d'))", say = "A high of {value}" },
  { name = "wide", when = "abs(value - total) / total > 1000000", until = "value < 10", for = "10m" },
  "stale",
]"""


def alerting(server: Nginx) -> None:
    table("1 KB changed, with 2,880 versions", "CPU, ms", "Times plain", "First poll after a start, ms")

    def config(every: str, alerts: str = "") -> str:
        return feeds(FEEDS, server.url("numbered", "1k"), f'every = "{every}"', 'stale_after = "1m"', alerts)

    def measure(alerts: str) -> tuple[float, float]:
        with contextlib.closing(Pollerd(folder, config("100ms", alerts))) as daemon:
            wait_until(lambda: daemon.get("/v1/status")["polls"] >= 4 * FEEDS)
            first = daemon.cpu * 1000 / FEEDS
            time.sleep(1)
            each, _ = daemon.cost(4)
            if daemon.get("/v1/feeds/f0")["warnings"]:
                raise RuntimeError("an alert lacks its value")
            return each, first

    with scratch() as folder:
        with contextlib.closing(Pollerd(folder, config("100ms"))) as daemon:
            wait_until(lambda: daemon.get("/v1/status")["event_id"] >= FEEDS * VERSIONS, timeout=600, pause=0.5)
        # In turn, since the machine's speed drifts.
        runs = [(measure(""), measure(ALERTS)) for _ in range(3)]
    plain = statistics.median(run[0][0] for run in runs)
    for index, name in enumerate(["No alerts", "Three alerts, one on `past`"]):
        each, first = (statistics.median(run[index][figure] for run in runs) for figure in (0, 1))
        row(name, f"{each:.3f}", f"{each / plain:.2f}", f"{first:.1f}")
