import contextlib
import http.client
import itertools
import json
import os
import random
import sqlite3
import subprocess
import threading
import time

import pytest
from harness import Reply, counting, eventually, feed, pollerd

KILLS = int(os.environ.get("POLLERD_KILLS", "50"))


def printed(daemon):
    """The events on standard output. A kill may have cut a line short, and the next start then continues it."""
    for line in daemon.stdout.read_text().replace('{"id":', '\n{"id":').splitlines():
        with contextlib.suppress(ValueError):
            yield json.loads(line)


def test_kills_at_random_moments_lose_nothing(origin, start):
    names = [f"f{n}" for n in range(12)]
    for name in names:
        origin[f"/{name}"] = counting()
    daemon = start("".join(feed(name, f"{origin.url}/{name}", every="100ms") for name in names))
    seen, is_over = [], threading.Event()

    def follow():
        while not is_over.is_set():
            with contextlib.suppress(OSError, http.client.HTTPException):
                seen.extend(daemon.get(f"/v1/events?after={len(seen)}&wait=100ms")["events"])
            time.sleep(0.001)

    reader = threading.Thread(target=follow)
    reader.start()
    try:
        moments = random.Random(5)
        for _ in range(KILLS):
            time.sleep(moments.uniform(0, 0.25))
            daemon.restart()
            origin.requests.clear()
        assert reader.is_alive(), "the reader was refused"
    finally:
        is_over.set()
        reader.join()
    for name in names:
        daemon.post(f"/v1/feeds/{name}/pause")
    events = daemon.events()
    print(f"{KILLS} kills, {len(events)} events")
    assert len(events) > KILLS
    assert [event["id"] for event in events] == list(range(1, len(events) + 1))
    assert seen and seen == events[: len(seen)]
    for name in names:
        first, *later = (event for event in events if event["feed"] == name)
        value = first["data"]["v"]
        for event in later:
            [change] = event["changes"]
            assert change["old"] == value
            value = change["new"]
        assert daemon.snapshot(name)["data"] == {"v": value}
    assert daemon.stop() == 0
    assert list({event["id"]: event for event in printed(daemon)}.values()) == events


def test_a_clean_restart_repeats_nothing(origin, start):
    origin["/"] = counting()
    daemon = start(feed("it", origin.url))
    daemon.settled("it"), daemon.refresh("it")
    assert daemon.stop() == 0
    assert not os.path.exists(daemon.socket)
    assert daemon.start().snapshot("it")["data"] == {"v": 1}
    assert daemon.stop() == 0
    assert [event["id"] for event in printed(daemon)] == [1, 2]
    assert len(origin.requests) == 2


def test_a_stalled_log_holds_up_nobody_and_gets_everything_later(origin, prepare):
    origin["/"] = counting(padding=40_000)
    daemon = prepare(feed("it", origin.url)).start(stdout=subprocess.PIPE)
    daemon.settled("it")
    for _ in range(20):
        daemon.refresh("it")
    assert daemon.get("/v1/status")["sinks"][0]["lag"] > 0
    with daemon.process.stdout as stdout:
        assert [json.loads(stdout.readline())["id"] for _ in range(21)] == list(range(1, 22))


def test_polling_waits_for_a_full_disk_and_resumes(origin, prepare, small_disk):
    origin["/"] = counting(padding=20_000)
    daemon = prepare(feed("it", origin.url, 'rules = [{ path = "pad", quiet = true }]', every="100ms"))
    daemon.state = small_disk / "state"
    daemon.start().settled("it")
    with contextlib.suppress(OSError):
        (small_disk / "ballast").write_bytes(bytes(2 << 20))
    eventually(lambda: "the disk is full" in daemon.stderr.read_text())
    eventually(lambda: daemon.ask("POST", "/v1/feeds/it/refresh")[0] == 503)
    stuck = daemon.snapshot("it")["data"]["v"]
    (small_disk / "ballast").unlink()
    eventually(lambda: daemon.snapshot("it")["data"]["v"] > stuck + 3)
    changes = [event["changes"][0] for event in daemon.events(1)]
    assert all(later["old"] == earlier["new"] for earlier, later in itertools.pairwise(changes))
    assert daemon.get("/v1/status")["store_error"] is None


def test_a_read_only_state_folder_is_named(origin, prepare, small_disk):
    subprocess.run(["mount", "-o", "remount,ro", small_disk], check=True)
    daemon = prepare(feed("it", origin.url))
    daemon.state = small_disk
    result = pollerd(*daemon.arguments)
    assert result.returncode == 1
    assert f"cannot write to the state folder {small_disk}: Read-only file system" in result.stderr


def overwrite(path, offset):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(b"\xa5" * 8192)


def set_version(path, version):
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA user_version = {version}")


@pytest.mark.parametrize(
    ("spoil", "argument", "message"),
    [(overwrite, 0, "is damaged"), (overwrite, 12288, "is damaged"), (set_version, 99, "newer pollerd")],
)
def test_a_store_that_cannot_be_used_is_left_as_it_is(origin, start, spoil, argument, message):
    origin["/"] = {"v": 1}
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    daemon.stop()
    store = daemon.state / "pollerd.db"
    spoil(store, argument)
    before = store.read_bytes()
    result = pollerd(*daemon.arguments)
    assert (result.returncode, message in result.stderr) == (1, True), result.stderr
    assert store.read_bytes() == before


@pytest.mark.parametrize("shared", ["state", "socket"])
def test_a_second_daemon_is_turned_away(origin, start, prepare, shared):
    first, second = start(feed("it", origin.url)), prepare(feed("it", origin.url))
    setattr(second, shared, getattr(first, shared))
    result = pollerd(*second.arguments)
    assert (result.returncode, "another pollerd" in result.stderr) == (1, True), result.stderr
    assert first.get("/v1/status")["feeds"]["total"] == 1


def test_the_store_stops_growing(origin, start):
    origin["/"] = counting(padding=20_000)
    daemon = start('[daemon]\nmax_store = "2MiB"\n' + feed("it", origin.url))
    daemon.settled("it")
    sizes = []
    for _ in range(300):
        latest = daemon.refresh("it")
        sizes.append(sum(file.stat().st_size for file in daemon.state.iterdir()))
    # Pruning follows a commit, so the files may be over by the last two, of about 125 KiB each.
    assert max(sizes) < 2.3 * 2**20
    assert latest["data"]["v"] == 300

    # The last pruning may still be under way, and take the oldest event between the two requests.
    def oldest_page():
        status, problem = daemon.ask("GET", "/v1/events?after=0")
        assert status == 410
        status, page = daemon.ask("GET", f"/v1/events?after={problem['oldest']}")
        return status == 200 and page["events"]

    assert eventually(oldest_page)
    assert daemon.events(300)[-1]["id"] == 301


def test_a_failed_poll_keeps_the_data_until_it_is_stale(origin, start):
    origin["/"] = {"v": 1}
    daemon = start(feed("it", origin.url, every="300ms"))
    daemon.settled("it")
    origin["/"] = Reply("<html>down</html>", 502)
    eventually(lambda: daemon.snapshot("it")["stale"])
    assert daemon.snapshot("it")["data"] == {"v": 1}


def test_an_event_too_large_for_the_store_still_reaches_the_log(origin, start):
    origin["/"] = counting(padding=1_500_000)
    daemon = start('[daemon]\nmax_store = "2MiB"\n' + feed("it", origin.url))
    eventually(lambda: [event["id"] for event in printed(daemon)] == [1])
