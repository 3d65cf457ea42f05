import itertools
import json
import shutil
import subprocess
import threading
import time
import urllib.request
from pathlib import Path

import pytest
from harness import Reply, eventually, feed, free_port

BY_HEADER = 'long_poll = { cursor = "header:X-Index", param = "index" }'
BY_BODY = 'long_poll = { cursor = "$.result[*].id", param = "offset", add = 1, delta = true }'


def long_poll(name, url, *lines):
    return feed(name, url, *lines, every=None)


def then_hold(origin, *replies):
    """Gives the replies in turn, and holds every later request."""
    replies = iter(replies)

    def answer(request):
        reply = next(replies, lambda _: origin.closing.wait() and None)
        return reply(request) if callable(reply) else reply

    return answer


def indexed(index, value):
    return Reply({"v": value}, headers={"X-Index": index})


def cursors(origin, name):
    return [request.query.get(name) for request in origin.requests]


def test_a_header_cursor_survives_absence_zero_and_going_backwards(origin, start):
    origin["/"] = then_hold(origin, indexed(0, 1), indexed(7, 2), Reply({"v": 3}), indexed(4, 4), indexed(5, 5))
    daemon = start(long_poll("it", origin.url, BY_HEADER))
    eventually(lambda: len(origin.requests) == 6)
    assert cursors(origin, "index") == [None, "1", "7", "7", None, "5"]
    assert daemon.snapshot("it")["data"] == {"v": 5}


def test_deltas_are_added_and_their_cursor_survives_a_kill(origin, start):
    batches = [[{"id": 10}], [{"id": 11}, {"id": 12}], []]
    origin["/"] = then_hold(origin, *({"result": batch} for batch in batches))
    daemon = start(long_poll("it", origin.url, 'select = "result"', BY_BODY))
    eventually(lambda: len(origin.requests) == 4)
    daemon.restart()
    eventually(lambda: len(origin.requests) == 5)
    assert cursors(origin, "offset") == [None, "11", "13", "13", "13"]
    first, second = daemon.events()
    assert first["data"] == [{"id": 10}]
    assert [(change["op"], change["new"]) for change in second["changes"]] == [("added", item) for item in batches[1]]
    assert daemon.snapshot("it")["data"] == batches[1]


def test_a_server_that_answers_at_once_is_asked_once_a_second(origin, start):
    origin["/"] = indexed(3, 1)
    start(long_poll("it", origin.url, BY_HEADER))
    eventually(lambda: len(origin.requests) >= 5)
    assert origin.requests[4].time - origin.requests[0].time >= 2.9


@pytest.mark.parametrize("cut", [None, Reply(status=504)], ids=["hang-up", "504"])
def test_a_proxy_that_cuts_the_wait_is_no_outage(origin, start, cut):
    def cut_late(_):
        time.sleep(1.2)
        return cut

    origin["/"] = then_hold(origin, indexed(1, "a"), cut_late, cut_late, indexed(2, "b"))
    daemon = start(long_poll("it", origin.url, "fail_after = 1", BY_HEADER))
    eventually(lambda: len(origin.requests) == 5)
    assert [event["type"] for event in daemon.events()] == ["initial", "changed"]


def test_held_requests_leave_the_host_to_other_feeds(origin, start):
    origin["/held"] = then_hold(origin)
    origin["/plain"] = {"v": 1}
    held = "".join(long_poll(f"held{n}", f"{origin.url}/held", BY_HEADER) for n in range(8))
    daemon = start('[hosts."127.0.0.1"]\nconnections = 1\n' + held + feed("plain", f"{origin.url}/plain"))
    eventually(lambda: len(origin.seen("/held")) == 8)
    assert daemon.refresh("plain")["data"] == {"v": 1}


def test_a_refresh_drops_the_held_request(origin, start):
    dropped = threading.Event()

    def wait_for_hang_up(request):
        request.handler.rfile.read(1)
        dropped.set()

    origin["/"] = then_hold(origin, indexed(1, "a"), wait_for_hang_up, indexed(2, "b"))
    daemon = start(long_poll("it", origin.url, BY_HEADER))
    eventually(lambda: len(origin.requests) == 2)
    assert daemon.refresh("it")["data"] == {"v": "b"}
    assert dropped.wait(30)


def test_one_daemon_follows_another(origin, start):
    counter = itertools.count()
    origin["/"] = lambda _: {"v": next(counter)}
    leader = start(feed("it", origin.url))
    leader.settled("it")
    follow = 'long_poll = { cursor = "next", param = "after", delta = true }'
    lines = [f'unix_socket = "{leader.socket}"', 'query = { wait = "5m" }', 'select = "events"', follow]
    follower = start(long_poll("leader", "http://localhost/v1/events", *lines))
    follower.settled("leader")
    leader.refresh("it")
    [event] = eventually(lambda: follower.events(1))
    assert [change["new"] for change in event["changes"]] == leader.events(1)


@pytest.fixture
def etcd(tmp_path):
    url, peer = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}"
    command = [
        shutil.which("etcd") or pytest.fail("etcd is not installed"),
        "--enable-v2",
        f"--data-dir={tmp_path}/etcd",
    ]
    command += [f"--listen-client-urls={url}", f"--advertise-client-urls={url}", f"--listen-peer-urls={peer}"]
    command += [f"--initial-advertise-peer-urls={peer}", f"--initial-cluster=default={peer}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            yield url
        finally:
            server.kill()


def put(url, value):
    request = urllib.request.Request(url, f"value={value}".encode(), method="PUT")
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=10) as reply:
            return json.load(reply)
    except OSError:
        return None


def times_scheduled(process):
    threads = Path(f"/proc/{process.pid}/task").iterdir()
    return [line for thread in threads for line in (thread / "status").read_text().splitlines() if "ctxt" in line]


def test_etcd_gives_an_event_for_each_write_and_waiting_is_free(etcd, start):
    key = f"{etcd}/v2/keys/counter"
    first = eventually(lambda: put(key, 0))["node"]["modifiedIndex"]
    watch = 'long_poll = { cursor = "node.modifiedIndex", param = "waitIndex", add = 1 }'
    daemon = start(long_poll("it", f"{key}?wait=true&waitIndex={first}", 'select = "node.value"', watch))
    daemon.settled("it")
    for value in range(1, 21):
        assert put(key, value)
        time.sleep(0.1)
    eventually(lambda: len(daemon.events()) == 21)
    assert [event["changes"][0]["new"] for event in daemon.events(1)] == [str(value) for value in range(1, 21)]

    def sleeps_for_two_seconds():
        before = times_scheduled(daemon.process)
        time.sleep(2)
        return times_scheduled(daemon.process) == before

    eventually(sleeps_for_two_seconds)


def test_a_quick_502_is_an_outage(origin, start):
    def down(_):
        time.sleep(1.2)
        return Reply(status=502)

    origin["/"] = then_hold(origin, indexed(1, "a"), down)
    daemon = start(long_poll("it", origin.url, "fail_after = 1", BY_HEADER))
    eventually(lambda: [event["type"] for event in daemon.events()] == ["initial", "failed"])


def test_a_message_that_repeats_is_still_new(origin, start):
    def message(index):
        headers = {"X-Index": index, "ETag": '"same"'}
        return (
            lambda request: Reply(b"", 304, headers)
            if request.headers["If-None-Match"]
            else Reply(["ping"], 200, headers)
        )

    origin["/"] = then_hold(origin, message(1), message(2), message(3))
    daemon = start(long_poll("it", origin.url, BY_HEADER.replace(" }", ", delta = true }")))
    eventually(lambda: len(origin.requests) == 4)
    assert [event["type"] for event in daemon.events()] == ["initial", "changed", "changed"]


def test_a_feed_that_becomes_a_long_poll_finds_its_cursor(origin, start):
    origin["/"] = {"seq": 5}
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    daemon.reload(long_poll("it", origin.url, 'long_poll = { cursor = "seq", param = "since" }'))
    eventually(lambda: "5" in cursors(origin, "since"))


def test_spacing_gives_long_polls_their_turn(origin, start):
    origin["/long"], origin["/plain"] = indexed(1, "a"), {}
    config = '[hosts."127.0.0.1"]\nspacing = "200ms"\n' + long_poll("long", f"{origin.url}/long", BY_HEADER)
    start(config + "".join(feed(f"f{n}", f"{origin.url}/plain", every="100ms") for n in range(3)))
    eventually(lambda: len(origin.seen("/long")) >= 3)
