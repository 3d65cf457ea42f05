import email.utils
import os
import subprocess
import threading
import time
from datetime import datetime

import harness
import pytest
from harness import Reply, eventually, feed


def seconds_to_next_poll(snapshot):
    checked, planned = (datetime.fromisoformat(snapshot[member]) for member in ("checked_at", "next_poll_at"))
    return (planned - checked).total_seconds()


def test_a_304_refreshes_the_validators_it_carries_and_keeps_the_others(origin, start):
    date = "Tue, 01 Sep 2026 06:00:00 GMT"
    origin["/"] = Reply({"v": 1}, headers={"ETag": '"a"', "Last-Modified": date})
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    origin["/"] = Reply(status=304, headers={"ETag": '"b"'})
    daemon.refresh("it")
    assert daemon.restart().refresh("it")["data"] == {"v": 1}
    sent = [(request.headers["If-None-Match"], request.headers["If-Modified-Since"]) for request in origin.requests]
    assert sent == [(None, None), ('"a"', date), ('"b"', date)]


def test_requests_are_honest_compressed_and_share_a_connection(origin, start):
    origin["/"] = {"v": 1}
    daemon = start('[daemon]\ncontact = "ops@example.org"\n' + feed("it", origin.url))
    daemon.settled("it")
    daemon.refresh("it")
    first, second = origin.requests
    assert first.headers["User-Agent"] == f"pollerd/{daemon.get('/v1/status')['version']} (ops@example.org)"
    assert "gzip" in first.headers["Accept-Encoding"]
    assert first.handler is second.handler


@pytest.mark.parametrize(
    ("headers", "setting", "least", "most"),
    [
        ({"Cache-Control": "public, max-age=700", "Age": "100"}, "obey", 600, 631),
        ({"Cache-Control": "max-age=86400"}, "obey", 3600, 3691),
        ({"Cache-Control": "max-age=700"}, "ignore", 0, 91),
        ({"Cache-Control": "no-cache, max-age=700"}, "obey", 0, 91),
        ({"Expires": "0"}, "obey", 0, 91),
    ],
)
def test_cache_lifetimes_postpone_the_next_poll(origin, start, headers, setting, least, most):
    origin["/"] = Reply({"v": 1}, headers=headers)
    snapshot = start(feed("it", origin.url, f'cache = "{setting}"', every="1m")).settled("it")
    assert least <= seconds_to_next_poll(snapshot) <= most
    assert ("cache" in snapshot["next_poll_reason"]) == (least > 0)


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_retry_after_holds_the_whole_host_across_a_kill(origin, other_origin, start, form):
    origin["/"] = other_origin["/"] = {"v": 1}
    daemon = start(feed("a", origin.url) + feed("b", other_origin.url))
    daemon.settled("a"), daemon.settled("b")
    wait = "7200" if form == "seconds" else email.utils.formatdate(time.time() + 7200, usegmt=True)
    origin["/"] = Reply(status=503, headers={"Retry-After": wait})
    daemon.refresh("a")
    daemon.restart()
    with daemon.open("POST", "/v1/feeds/b/refresh") as response:
        assert response.status == 429
        assert 7000 < int(response.getheader("Retry-After")) <= 7201
    assert len(other_origin.requests) == 1
    assert daemon.snapshot("b")["next_poll_reason"] == "Retry-After from 127.0.0.1"


def test_a_host_gets_no_more_connections_than_allowed(origin, start):
    lock, inside, most = threading.Lock(), [], []

    def slow(request):
        with lock:
            inside.append(request)
            most.append(len(inside))
        time.sleep(0.1)
        with lock:
            inside.pop()
        return {}

    origin["/"] = slow
    start('[hosts."127.0.0.1"]\nconnections = 2\n' + "".join(feed(f"f{n}", origin.url) for n in range(10)))
    eventually(lambda: len(most) == 10)
    assert max(most) == 2


def test_a_crash_loop_spends_one_call(origin, start):
    origin["/"] = Reply(status=500)
    daemon = start('[budgets.free]\ncalls = 100\nper = "month"\n' + feed("it", origin.url, 'budget = "free"'))
    daemon.settled("it")
    for _ in range(5):
        assert "budget" in daemon.restart().snapshot("it")["next_poll_reason"]
    assert len(origin.requests) == 1
    assert daemon.get("/v1/status")["budgets"][0]["left"] == 99


def test_a_place_is_looked_up_once(origin, start):
    origin["/places"] = {"results": [{"name": "Oulu", "latitude": 65.01, "longitude": 25.47}]}
    origin["/"] = {"current": {"temperature_2m": -3}}
    lines = ['place = "Oulu"', f'geocoding_url = "{origin.url}/places"']
    daemon = start(feed("it", origin.url, *lines, provider="open-meteo"))
    daemon.settled("it")
    assert daemon.restart().refresh("it")["data"] == {"temperature": -3}
    assert len(origin.seen("/places")) == 1
    assert [request.query["latitude"] for request in origin.seen("/")] == ["65.01", "65.01"]


@pytest.mark.skipif(os.geteuid() != 0, reason="a network namespace needs root")
def test_a_new_default_route_cuts_the_back_off_short(prepare):
    daemon = prepare(feed("it", f"http://127.0.0.1:{harness.free_port()}/"))
    daemon.start(wrapper=["unshare", "--net"]).settled("it")
    failing = [daemon.refresh("it") for _ in range(12)][-1]
    assert seconds_to_next_poll(failing) > 600
    for command in "link set lo up", "route add default dev lo":
        subprocess.run(["nsenter", "-t", str(daemon.process.pid), "--net", "ip", *command.split()], check=True)
    eventually(lambda: daemon.snapshot("it")["checked_at"] != failing["checked_at"])


def test_retry_after_is_heard_even_if_its_page_is_too_long(origin, start):
    origin["/"] = Reply("x" * 1000, 429, {"Retry-After": "600"})
    daemon = start(feed("it", origin.url, 'max_body = "64B"'))
    assert daemon.settled("it")["error"]["status"] == 429
    assert daemon.ask("POST", "/v1/feeds/it/refresh")[0] == 429


def test_ignoring_the_cache_takes_effect_at_the_reload(origin, start):
    origin["/"] = Reply({}, headers={"Cache-Control": "max-age=3000"})
    daemon = start(feed("it", origin.url, every="1s"))
    daemon.settled("it")
    daemon.reload(feed("it", origin.url, 'cache = "ignore"', every="1s"))
    eventually(lambda: len(origin.requests) > 1)
