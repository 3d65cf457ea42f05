"""Nothing stays stuck, and the daemon agrees with its servers."""

import shutil
import socket
import threading
import time

from harness import Reply, eventually, feed, pollerd

LONG_POLL = 'long_poll = { cursor = "c", param = "c" }'


def test_a_long_poll_that_is_held_again_is_no_longer_failing(origin, start):
    replies = iter([{"c": 1}, Reply(status=500)])
    origin["/"] = lambda _: next(replies, None) or (origin.closing.wait() and None)
    daemon = start(feed("it", origin.url, LONG_POLL, "fail_after = 1", every=None))
    eventually(lambda: [event["type"] for event in daemon.events()] == ["initial", "failed", "recovered"], timeout=60)


def test_a_follower_notices_a_wiped_store_that_has_grown_past_its_cursor(origin, start):
    origin["/"] = lambda _: {"t": time.time()}
    leader = start(feed("it", origin.url))
    leader.settled("it")
    follow = 'long_poll = { cursor = "next", param = "after", delta = true }'
    lines = [f'unix_socket = "{leader.socket}"', 'query = { wait = "5m" }', 'select = "events"', follow]
    follower = start(feed("leader", "http://localhost/v1/events", *lines, every=None))
    follower.settled("leader")
    follower.kill(), leader.kill()
    shutil.rmtree(leader.state)
    leader.start().settled("it")
    leader.refresh("it")
    follower.start()
    [event] = eventually(lambda: [event for event in follower.events() if event["type"] == "changed"])
    assert [change["new"] for change in event["changes"]] == leader.events()
    assert "may have been missed" in follower.stderr.read_text()


def test_near_the_descriptor_limit_polls_wait_and_the_socket_answers(origin, prepare):
    origin["/"] = {"v": 1}
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        held = "".join(feed(f"l{n}", url, LONG_POLL, every=None) for n in range(400))
        daemon = prepare(held + feed("plain", origin.url)).start(wrapper=["prlimit", "--nofile=256:256"])
        eventually(lambda: "limit of 256 open files" in daemon.stderr.read_text())
        assert daemon.refresh("plain")["data"] == {"v": 1}
        assert daemon.get("/v1/status")["feeds"]["failing"] == 0


def test_an_empty_header_is_sent(origin, start):
    origin["/"] = {}
    start(feed("it", origin.url, 'headers = { X-Empty = "" }')).settled("it")
    assert origin.requests[0].headers["X-Empty"] == ""


def test_open_meteo_gets_one_request_at_a_time(origin, start):
    lock, overlaps = threading.Lock(), []

    def answer(_):
        if not lock.acquire(blocking=False):
            overlaps.append(True)
            return {}
        time.sleep(0.05)
        lock.release()
        return {}

    origin["/"] = answer
    names = [f"w{n}" for n in range(6)]
    daemon = start("".join(feed(n, origin.url, "latitude = 1", "longitude = 1", provider="open-meteo") for n in names))
    for name in names:
        daemon.settled(name)
    assert overlaps == []


def test_check_asks_for_a_contact_for_met_norway(tmp_path):
    table = feed("oslo", "http://127.0.0.1:9/", "latitude = 60", "longitude = 10", provider="met-norway")
    for head, is_warned in ("", True), ('[daemon]\ncontact = "me@example.org"\n', False):
        (tmp_path / "c.toml").write_text(head + table)
        assert ("set contact" in pollerd("check", "--config", tmp_path / "c.toml").stderr) == is_warned
