"""What happens to a store over the years: upgrades, full disks, deleted folders and readers that fall quiet."""

import contextlib
import json
import random
import shutil
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest
from harness import POLLERD, counting, eventually, feed

STORES = Path(__file__).with_name("stores")


def query(daemon, sql):
    with contextlib.closing(sqlite3.connect(daemon.state / "pollerd.db")) as database:
        return database.execute(sql).fetchone()[0]


def as_literal_delta(text):
    """The stored form of a delta that copies nothing."""
    number, head = len(text) * 2, b""
    while number >= 0x80:
        head, number = head + bytes([number & 0x7F | 0x80]), number >> 7
    return head + bytes([number]) + text


def test_a_long_window_of_format_1_moves_over_whole_however_it_is_killed(origin, prepare):
    urls = {name.upper(): f"{origin.url}/{name}" for name in ("shop", "euro", "hook")}
    daemon = prepare((STORES / "pollerd.toml").read_text(), urls)
    daemon.state.mkdir()
    gone = {f"id={number}": [int(time.time() * 1000)] for number in range(100, 3100)}
    memory = json.dumps({"notes": [{"at": ["news"], "gone": gone}]}).encode()
    with contextlib.closing(sqlite3.connect(daemon.state / "pollerd.db")) as database, database:
        database.executescript((STORES / "format-1.sql").read_text())
        database.execute("UPDATE notes SET value = ? WHERE kind = 'memory'", (as_literal_delta(memory),))
    origin["/shop"] = {"price": 11, "news": [{"id": 2}, {"id": 100}, {"id": 3}]}

    moments = random.Random(2)
    for _ in range(8):
        with subprocess.Popen([POLLERD, *daemon.arguments], env=daemon.env, stderr=subprocess.DEVNULL) as starting:
            time.sleep(moments.uniform(0, 0.08))
            starting.kill()
    for _ in range(8):
        polls = len(origin.seen("/shop"))
        with subprocess.Popen([POLLERD, "refresh", "shop", "--socket", daemon.start().socket]):
            eventually(lambda: len(origin.seen("/shop")) > polls)  # noqa: B023
            time.sleep(moments.uniform(0, 0.15))
            daemon.kill()
    daemon.start().refresh("shop")
    assert (query(daemon, "PRAGMA user_version"), query(daemon, "SELECT count(*) FROM departures")) == (2, 2999)

    origin["/shop"] = {"price": 11, "news": [{"id": number} for number in range(3000, 3101)]}
    daemon.refresh("shop")
    changes = [change for event in daemon.events(4) for change in event["changes"]]
    assert [change["path"] for change in changes] == ["/news/id=3", "/news/id=3100"]


@pytest.mark.parametrize(("limit", "by_restart"), [('max_store = "1MiB"', False), ('retention = "1s"', True)])
def test_a_store_that_filled_its_disk_is_pruned_once_a_limit_is_lowered(origin, prepare, small_disk, limit, by_restart):
    origin["/"] = counting(padding=20_000)
    busy = feed("it", origin.url, every="100ms")
    daemon = prepare(busy)
    daemon.state = small_disk / "state"
    daemon.start()
    assert "the disk is full" in eventually(lambda: daemon.get("/v1/status")["store_error"])
    stuck = daemon.snapshot("it")["data"]["v"]
    daemon.config.write_text(f"[daemon]\n{limit}\n{busy}")
    if by_restart:
        daemon.restart()
    else:
        daemon.post("/v1/reload")
    eventually(lambda: daemon.snapshot("it")["data"]["v"] > stuck + 30)


def test_nothing_is_announced_once_the_state_folder_is_gone(origin, start):
    origin["/"] = counting()
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    shutil.rmtree(daemon.state)
    assert daemon.ask("POST", "/v1/feeds/it/refresh")[0] == 503
    status = daemon.get("/v1/status")
    assert "was deleted, moved or replaced" in status["store_error"]
    assert status["event_id"] == 1


def test_a_state_folder_that_is_moved_back_goes_on(origin, start):
    origin["/"] = counting()
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    aside = daemon.state.rename(daemon.folder / "aside")
    assert daemon.ask("POST", "/v1/feeds/it/refresh")[0] == 503
    aside.rename(daemon.state)
    eventually(lambda: daemon.get("/v1/status")["store_error"] is None)
    daemon.refresh("it")
    # The first refresh made a request, unless some other write had failed before it.
    served = list(range(len(origin.requests)))
    later = [change["new"] for event in daemon.restart().events(1) for change in event["changes"]]
    assert later and later == served[1:]


def test_a_filtered_stream_says_how_far_it_has_got(origin, start):
    origin["/busy"], origin["/rare"] = counting(), {"v": 1}
    daemon = start(feed("busy", f"{origin.url}/busy") + feed("rare", f"{origin.url}/rare"))
    daemon.settled("busy"), daemon.settled("rare")
    with daemon.open("GET", "/v1/events?feed=rare", {"Accept": "text/event-stream"}) as stream:
        assert stream.readline().startswith(b": store") and stream.readline() == b"\n"
        daemon.refresh("busy")
        assert [stream.readline(), stream.readline()] == [b"id: 3\n", b"\n"]
