import contextlib
import itertools
import json
import os
import shutil
import socket
import stat
import subprocess
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import eventually, feed, free_port

STREAM = {"Accept": "text/event-stream"}


@pytest.fixture
def daemon(origin, start):
    """Events 1 and 2 are the feeds' first, and 3 to 5 are changes of `a`."""
    counter = itertools.count()
    origin["/a"] = lambda _: {"v": next(counter), "a/b": [{"id": "x/y", "n": 1}]}
    origin["/b"] = {"v": 0}
    daemon = start(feed("a", f"{origin.url}/a") + feed("b", f"{origin.url}/b"))
    daemon.settled("a"), daemon.settled("b")
    for _ in range(3):
        daemon.refresh("a")
    return daemon


def page(daemon, query):
    answer = daemon.get(f"/v1/events?{query}")
    return [event["id"] for event in answer["events"]], answer["next"]


def next_id(stream):
    return json.loads(next(line for line in stream if line.startswith(b"data: "))[6:])["id"]


@pytest.mark.parametrize("restarted", [False, True], ids=["from memory", "from disk"])
def test_pages(daemon, restarted):
    if restarted:
        daemon.restart()
    assert page(daemon, "") == ([1, 2, 3, 4, 5], 5)
    assert page(daemon, "after=2&limit=2") == ([3, 4], 4)
    assert page(daemon, "type=changed&feed=a&feed=b&limit=1") == ([3], 3)
    assert page(daemon, "after=2&feed=b") == ([], 5)
    assert page(daemon, "after=2&feed=b&wait=50ms") == ([], 5)
    assert page(daemon, "after=5&wait=50ms") == ([], 5)


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/v1/events?after=6", 410),
        ("GET", "/v1/events?store=another", 410),
        ("GET", "/v1/events?after=-1", 400),
        ("GET", "/v1/events?after=99999999999999999999", 400),
        ("GET", "/v1/events?limit=0", 400),
        ("GET", "/v1/events?wait=soon", 400),
        ("GET", "/v1/events?type=chnged", 400),
        ("GET", "/v1/events?aftr=1", 400),
        ("GET", "/v1/feeds/a?at=2001-01-01", 410),
        ("GET", "/v1/feeds/a/data/missing", 404),
        ("GET", "/v1/feeds/c", 404),
        ("GET", "/v1/feeds/a/refresh", 405),
        ("DELETE", "/v1/feeds/a", 405),
        ("GET", "/", 404),
    ],
)
def test_errors_are_problem_documents(daemon, method, path, status):
    with daemon.open(method, path) as response:
        assert (response.status, response.getheader("Content-Type")) == (status, "application/problem+json")
        assert json.load(response)["status"] == status


def test_a_wait_ends_with_the_first_wanted_event(daemon, origin):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(page, daemon, "after=5&feed=b&wait=25s")
        daemon.refresh("a")
        origin["/b"] = {"v": 1}
        daemon.refresh("b")
        assert waiting.result() == ([7], 7)


def test_streams_start_from_now_or_resume(daemon):
    with (
        daemon.open("GET", "/v1/events", STREAM) as live,
        daemon.open("GET", "/v1/events?after=1", STREAM | {"Last-Event-ID": "3"}) as resumed,
    ):
        daemon.refresh("a")
        assert next_id(live) == 6
        assert [next_id(resumed) for _ in range(3)] == [4, 5, 6]


def test_readers_that_leave_are_forgotten(daemon):
    def sockets():
        # The kernel lists each accepted connection under the socket's path.
        return Path("/proc/net/unix").read_text().count(daemon.socket)

    streams = [daemon.open("GET", "/v1/events", STREAM) for _ in range(20)]
    assert sockets() > 20
    for stream in streams:
        stream.close()
    with socket.socket(socket.AF_UNIX) as impatient:
        impatient.connect(daemon.socket)
        impatient.sendall(b"GET /v1/events?after=5&wait=1h HTTP/1.1\r\nHost: x\r\n\r\n")
        daemon.get("/v1/status")
    eventually(lambda: sockets() == 1)


def test_a_reader_that_never_reads_holds_up_nobody(origin, start):
    origin["/"] = lambda _: {"v": os.urandom(50_000).hex()}
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    with daemon.open("GET", "/v1/events", STREAM) as stalled, daemon.open("GET", "/v1/events", STREAM) as lively:
        for expected in range(2, 30):
            daemon.refresh("it")
            assert next_id(lively) == expected
        assert [next_id(stalled) for _ in range(2, 30)] == list(range(2, 30))


def test_streams_end_rather_than_hold_unbounded_memory(origin, start):
    origin["/"] = {"v": "x" * 10_000_000}
    daemon = start(feed("it", origin.url))
    eventually(lambda: daemon.get("/v1/status")["event_id"])
    with contextlib.ExitStack() as stack:
        for _ in range(7):
            stalled = stack.enter_context(daemon.open("GET", "/v1/events?after=0", STREAM))
            assert b"id: 1" in stalled.read(100)
        assert b"data:" not in stack.enter_context(daemon.open("GET", "/v1/events?after=0", STREAM)).read()
        assert daemon.ask("GET", "/v1/feeds/it")[0] == 503
    eventually(lambda: daemon.ask("GET", "/v1/feeds/it")[0] == 200)


def test_pointers_reach_into_keyed_lists(daemon):
    assert daemon.get("/v1/feeds/a/data/a~1b/id=x~1y/n") == daemon.get("/v1/feeds/a/data/a~1b/0/n") == 1


def test_the_past_is_kept_unreported_values_too(origin, start):
    values = iter([10, 11, 11, 30])
    origin["/"] = lambda _: {"v": next(values)}
    daemon = start(feed("it", origin.url, 'rules = [{ path = "v", min_change = 5 }]'))
    daemon.settled("it")
    for _ in range(3):
        daemon.refresh("it")
    points = daemon.get("/v1/feeds/it/history?path=/v")["points"]
    assert [point["value"] for point in points] == [10, 11, 30]
    middle = points[1]["time"]
    assert daemon.get(f"/v1/feeds/it?at={middle}")["data"] == {"v": 11}
    assert daemon.get(f"/v1/feeds/it/history?path=v&since={middle}&until={middle}")["points"] == [points[1]]


def test_history_can_be_turned_off(origin, start):
    counter = itertools.count()
    origin["/"] = lambda _: {"v": next(counter)}
    daemon = start(feed("it", origin.url, "history = false"))
    first = daemon.settled("it")["checked_at"]
    daemon.refresh("it")
    assert daemon.ask("GET", f"/v1/feeds/it?at={first}")[0] == 410
    assert [point["value"] for point in daemon.get("/v1/feeds/it/history?path=/v")["points"]] == [1]


def test_many_feeds_are_listed_whole(origin, start):
    daemon = start("".join(feed(f"f{n}", origin.url) for n in range(1201)))
    assert [snapshot["feed"] for snapshot in daemon.get("/v1/feeds")["feeds"]] == [f"f{n}" for n in range(1201)]
    assert daemon.cli("status").stdout.count("f1200") == 1


@pytest.mark.skipif(os.geteuid() != 0, reason="becoming another user needs root")
def test_the_group_may_read_but_not_post(daemon):
    assert stat.S_IMODE(os.stat(daemon.socket).st_mode) == 0o660
    daemon.folder.chmod(0o755)

    def status(method, path, group):
        command = ["curl", "-so/dev/null", "-w%{http_code}", "--unix-socket", daemon.socket, "-X", method]
        command.append(f"http://localhost{path}")
        return subprocess.run(command, user=65534, group=group, extra_groups=[], capture_output=True, env={}).stdout

    assert status("GET", "/v1/feeds/a", os.getgid()) == b"200"
    assert status("POST", "/v1/feeds/a/refresh", os.getgid()) == b"403"
    assert status("GET", "/v1/feeds/a", 65534) == b"000"


def test_metrics_pass_promtool_and_their_port_serves_nothing_else(origin, start):
    origin["/"] = {}
    address = f"127.0.0.1:{free_port()}"
    config = f'[daemon]\nmetrics_listen = "{address}"\n[budgets.b]\ncalls = 9\nper = "day"\n'
    start(config + feed("it", origin.url, 'budget = "b"')).settled("it")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{address}/metrics") as response:
        text = response.read().decode()
    assert {'pollerd_polls_total{result="changed"} 1', 'pollerd_budget_calls_left{budget="b"} 8'} <= set(
        text.split("\n")
    )
    promtool = shutil.which("promtool") or pytest.fail("promtool is not installed")
    subprocess.run([promtool, "check", "metrics"], input=text, text=True, check=True)
    with pytest.raises(urllib.error.HTTPError, match="404"):
        direct.open(f"http://{address}/v1/feeds")
