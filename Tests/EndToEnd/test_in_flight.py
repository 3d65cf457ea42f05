"""More large replies and events at once than the daemon has room for."""

import gzip
import json
import threading

import pytest
from harness import Reply, eventually, feed

MIB = 1 << 20
MANY_CONNECTIONS = '[hosts."127.0.0.1"]\nconnections = 20\n'


def document(mebibytes, mark):
    return json.dumps({"text": "x" * (mebibytes * MIB), "mark": mark}).encode()


def test_held_downloads_keep_nobody_waiting_and_arrive_whole(origin, start):
    held, release = [], threading.Event()

    def hold_the_end(request):
        body = document(20, request.query["n"])
        request.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body[:-100]))
        held.append(request)
        release.wait(60)
        request.handler.wfile.write(body[-100:])

    origin["/held"], origin["/prompt"] = hold_the_end, {"mark": "small"}
    slow = [feed(f"f{n}", f"{origin.url}/held?n={n}", 'select = "mark"', 'timeout = "1h"') for n in range(6)]
    daemon = start(MANY_CONNECTIONS + "".join(slow) + feed("prompt", f"{origin.url}/prompt", 'select = "mark"'))
    eventually(lambda: len(held) == 6)

    origin["/prompt"] = document(20, "plain")
    assert daemon.refresh("prompt")["data"] == "plain"
    origin["/prompt"] = Reply(gzip.compress(document(20, "packed"), 1), headers={"Content-Encoding": "gzip"})
    assert daemon.refresh("prompt")["data"] == "packed"

    assert daemon.post("/v1/feeds/f5/pause")["state"] == "paused"
    release.set()
    assert [daemon.settled(f"f{n}")["data"] for n in range(5)] == list("01234")


@pytest.mark.parametrize("framing", ["length", "chunks", "close"])
def test_a_body_that_is_received_in_slices_is_whole(origin, start, framing):
    def send(request):
        body = json.dumps(text).encode()
        if framing == "length":
            return body
        if framing == "chunks":
            parts = [body[at : at + 1000] for at in range(0, len(body), 1000)] + [b""]
            body = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in parts)
        header = b"Transfer-Encoding: chunked" if framing == "chunks" else b"Connection: close"
        request.handler.wfile.write(b"HTTP/1.1 200 OK\r\n%s\r\n\r\n%s" % (header, body))

    origin["/"], text = send, ""
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    digits = "".join(map(str, range(600_000)))
    # The first sizes put the body's end just before, at and just after the end of a slice.
    for size in 262_141, 262_142, 262_143, 263_000, len(digits):
        text = digits[:size]
        assert daemon.refresh("it")["data"] == text


def test_large_pages_of_many_feeds_are_joined_in_order(origin, start):
    def page(request):
        number = int(request.query.get("page", 1))
        more = {"Link": f'</?page={number + 1}>; rel="next"'} if number < 3 else {}
        return Reply(document(5, [number]), headers=more)

    origin["/"] = page
    paged = [feed(f"f{n}", origin.url, 'select = "mark"', 'pages = { next = "link" }') for n in range(6)]
    daemon = start("".join(paged))
    assert [daemon.settled(f"f{n}")["data"] for n in range(6)] == [[1, 2, 3]] * 6


def test_a_packed_reply_with_no_end_is_refused_while_it_comes(origin, start):
    member = gzip.compress(bytes(8 * MIB))

    def endless(request):
        request.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n")
        while not origin.closing.wait(0.02):
            request.handler.wfile.write(member)

    origin["/"] = endless
    daemon = start(feed("it", origin.url, 'timeout = "1h"'))
    assert daemon.settled("it")["error"]["kind"] == "limit"


@pytest.mark.parametrize("status", [200, 503])
def test_a_large_packed_body_that_is_cut_off_fails_as_a_small_one_does(origin, start, status):
    origin["/"] = Reply(gzip.compress(document(5, 1))[:-10], status, {"Content-Encoding": "gzip"})
    daemon = start(feed("it", origin.url))
    assert daemon.settled("it")["error"]["kind"] == {200: "network", 503: "http"}[status]


def test_sinks_that_are_down_keep_no_room_from_one_that_works(origin, other_origin, start):
    def sink(name, feeds):
        return f'[sinks.{name}]\ntype = "webhook"\nurl = "{other_origin.url}/{name}"\nfeeds = {json.dumps(feeds)}\n'

    names = [f"f{n}" for n in range(5)]
    origin["/"], other_origin["/good"] = document(18, 1), ""
    for name in names:
        other_origin[f"/{name}"] = Reply(status=503)
    daemon = start("".join(feed(name, origin.url) + sink(name, [name]) for name in names) + sink("good", names))

    def delivered(path):
        return [int(request.headers["Pollerd-Event-Id"]) for request in other_origin.seen(path)]

    eventually(lambda: delivered("/good") == [1, 2, 3, 4, 5], 60)
    eventually(lambda: all(len(delivered(f"/{name}")) > 1 for name in names), 60)
    for name in names:
        other_origin[f"/{name}"] = ""
    eventually(lambda: all(sink["lag"] == 0 for sink in daemon.get("/v1/status")["sinks"]), 60)
    assert sorted(delivered(f"/{name}")[-1] for name in names) == [1, 2, 3, 4, 5]


def test_large_events_wait_for_room_and_none_is_lost(origin, other_origin, start):
    release = threading.Event()
    origin["/"] = document(18, 1)
    other_origin["/"] = lambda _: release.wait(60) and ""
    config = [
        feed(f"f{n}", origin.url) + f'[sinks.s{n}]\ntype = "webhook"\nurl = "{other_origin.url}"\nfeeds = ["f{n}"]\n'
        for n in range(5)
    ]
    daemon = start("".join(config))
    eventually(lambda: daemon.get("/v1/status")["event_id"] == 5 and len(other_origin.requests) >= 3, 60)
    assert len(other_origin.requests) == 3
    release.set()
    eventually(lambda: len(other_origin.requests) == 5)
    assert sorted(json.loads(request.body)["feed"] for request in other_origin.requests) == [f"f{n}" for n in range(5)]
