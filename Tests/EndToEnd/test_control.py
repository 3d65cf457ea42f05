import contextlib
import itertools
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import Reply, eventually, feed


def types(daemon):
    return [event["type"] for event in daemon.events()]


def test_a_reload_touches_only_what_changed(origin, start):
    origin["/kept"] = origin["/new"] = origin["/gone"] = {"v": 1}
    kept = feed("kept", f"{origin.url}/kept")
    daemon = start(kept + feed("gone", f"{origin.url}/gone"))
    before = daemon.settled("kept")
    daemon.settled("gone")
    with daemon.open("GET", "/v1/events", {"Accept": "text/event-stream"}) as stream:
        answer = daemon.reload(kept + feed("new", f"{origin.url}/new"))
        assert [answer[count] for count in ("added", "changed", "removed")] == [1, 0, 1]
        assert b'"feed":"new"' in next(line for line in stream if line.startswith(b"data:"))
    assert daemon.ask("GET", "/v1/feeds/gone")[0] == 404
    assert daemon.snapshot("kept")["next_poll_at"] == before["next_poll_at"]
    assert len(origin.seen("/kept")) == 1


def test_a_bad_config_changes_nothing(origin, start):
    origin["/"] = {"v": 1}
    daemon = start(feed("it", origin.url))
    daemon.config.write_text(feed("other", origin.url, "evrey = 5"))
    status, problem = daemon.ask("POST", "/v1/reload")
    assert status == 422
    assert problem["mistakes"][0].startswith(f"{daemon.config}:5:1:")
    assert daemon.refresh("it")["data"] == {"v": 1}


def test_sighup_reads_the_drop_in_folder(origin, start):
    daemon = start(feed("it", origin.url))
    (daemon.folder / "pollerd.d").mkdir()
    (daemon.folder / "pollerd.d/more.toml").write_text(feed("more", origin.url))
    daemon.process.send_signal(signal.SIGHUP)
    eventually(lambda: daemon.ask("GET", "/v1/feeds/more")[0] == 200)


@pytest.mark.parametrize("by", ["reload", "restart"])
@pytest.mark.parametrize(
    ("edit", "events"),
    [
        ('select = "inner"', ["initial", "initial"]),
        ('headers = { X-New = "1" }', ["initial"]),
        ('rules = [{ path = "inner.v", min_change = 5 }]', ["initial"]),
    ],
)
def test_an_edit_gives_no_false_change(origin, start, by, edit, events):
    origin["/"] = Reply({"inner": {"v": 1}}, headers={"ETag": '"1"'})
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    daemon.config.write_text(feed("it", origin.url, edit))
    daemon.post("/v1/reload") if by == "reload" else daemon.restart()
    daemon.refresh("it")
    assert types(daemon) == events


def test_mending_a_failing_feed_polls_it_at_once(origin, start):
    origin["/"] = lambda request: {"v": 1} if request.headers["X-Key"] == "right" else Reply(status=401)
    daemon = start(feed("it", origin.url, 'headers = { X-Key = "wrong" }'))
    daemon.settled("it")
    daemon.reload(feed("it", origin.url, 'headers = { X-Key = "right" }'))
    eventually(lambda: types(daemon) == ["failed", "recovered", "initial"])


def test_a_pause_survives_a_kill_and_allows_a_refresh(origin, start):
    counter = itertools.count()
    origin["/"] = lambda _: {"v": next(counter)}
    daemon = start(feed("it", origin.url, every="100ms"))
    daemon.settled("it")
    paused = daemon.post("/v1/feeds/it/pause")
    refreshed = daemon.restart().refresh("it")
    assert (refreshed["state"], refreshed["next_poll_at"]) == ("paused", None)
    assert refreshed["event_id"] == paused["event_id"] + 1
    daemon.post("/v1/feeds/it/resume")
    eventually(lambda: len(daemon.events(refreshed["event_id"])) >= 2)


def test_a_reset_starts_over_and_keeps_the_events(origin, start):
    origin["/"] = {"v": 1}
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    origin["/"] = {"v": 2}
    assert daemon.post("/v1/feeds/it/reset")["data"] is None
    assert daemon.settled("it")["data"] == {"v": 2}
    assert types(daemon) == ["initial", "initial"]


def test_commands_at_once_are_all_answered_and_break_no_chain(origin, start):
    counter = itertools.count()
    origin["/"] = lambda _: {"v": next(counter)}
    daemon = start(feed("it", origin.url, every="100ms"))
    daemon.settled("it")
    with ThreadPoolExecutor(8) as pool:
        list(
            pool.map(
                lambda action: daemon.post(f"/v1/feeds/it/{action}"), ["refresh", "pause", "refresh", "resume"] * 40
            )
        )
    changes = [event["changes"][0] for event in daemon.events(1)]
    assert changes and all(later["old"] == earlier["new"] for earlier, later in itertools.pairwise(changes))


def test_a_confirm_counts_a_304(origin, start):
    origin["/"] = {"v": 1}
    daemon = start(feed("it", origin.url, "confirm = 2"))
    daemon.settled("it")
    origin["/"] = Reply({"v": 2}, headers={"ETag": '"2"'})
    assert daemon.refresh("it")["event_id"] == 1
    origin["/"] = Reply(status=304)
    assert daemon.restart().refresh("it")["event_id"] == 2


def test_reloads_during_a_slow_commit_are_neither_lost_nor_cause_a_repeat(origin, start):
    origin["/"], origin["/elsewhere"] = {"v": 1}, {"v": 0}
    config = feed("it", origin.url, every="100ms")
    daemon = start(config)
    daemon.settled("it")
    with contextlib.closing(sqlite3.connect(daemon.state / "pollerd.db")) as obstacle:
        obstacle.execute("BEGIN IMMEDIATE")
        origin["/"] = {"v": 2}
        eventually(lambda: daemon.get("/v1/status")["store_error"])
        time.sleep(0.5)  # If another commit failed first, the feed's own joins it meanwhile.
        for step in "", config, feed("it", f"{origin.url}/elsewhere"), config:
            daemon.reload(step)
    origin["/"] = {"v": 3}
    eventually(lambda: daemon.snapshot("it")["data"] == {"v": 3})
    assert [(event["changes"][0]["old"], event["changes"][0]["new"]) for event in daemon.events(1)] == [(1, 2), (2, 3)]


@pytest.mark.parametrize("by", ["reload", "restart"])
def test_validators_do_not_outlive_a_referenced_url(origin, start, tmp_path, by):
    origin["/old"], origin["/new"] = Reply({}, headers={"ETag": '"1"'}), {}
    (tmp_path / "url").write_text(f"{origin.url}/old")
    daemon = start(f'[feeds.it]\nprovider = "json"\nurl = {{ file = "{tmp_path}/url" }}')
    daemon.settled("it")
    (tmp_path / "url").write_text(f"{origin.url}/new")
    daemon.post("/v1/reload") if by == "reload" else daemon.restart()
    daemon.refresh("it")
    assert origin.seen("/new")[0].headers["If-None-Match"] is None
