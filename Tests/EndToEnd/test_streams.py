"""Streams of server-sent events, over real connections."""

import gzip
import itertools
import json
import queue
import random
import time

from harness import Reply, eventually, feed, pollerd


def stream(url, *lines, provider="json"):
    return feed("it", url, "stream = true", *lines, provider=provider, every=None)


def serving(parts):
    """Sends each text of `parts(request)` as a chunk, and hangs up after the last."""

    def answer(request):
        request.handler.send_response(200)
        request.handler.send_header("Content-Type", "text/event-stream; charset=utf-8")
        request.handler.send_header("Transfer-Encoding", "chunked")
        request.handler.end_headers()
        for part in parts(request):
            request.handler.wfile.write(b"%x\r\n%s\r\n" % (len(part.encode()), part.encode()))

    return answer


def then_silence(origin, *parts):
    def each(_):
        yield from parts
        origin.closing.wait()

    return serving(each)


def added(daemon):
    return [change["new"] for event in daemon.events() for change in event.get("changes", [])]


def test_kills_and_broken_connections_lose_no_message_and_double_none(origin, start):
    def numbers(request):
        first = int(request.headers.get("Last-Event-ID", 0)) + 1
        for n in range(first, min(first + 150, 601)):
            yield f"id: {n}\r\ndata: {n}\r\n\r\n"
        yield "id: 9999\ndata: 9999\n"

    origin["/"] = serving(numbers)
    daemon = start(stream(origin.url, "delta = true"))
    chance = random.Random(1)
    for _ in range(8):
        time.sleep(chance.uniform(0, 0.15))
        daemon.restart()
    eventually(lambda: len(added(daemon)) >= 600, timeout=60)
    assert added(daemon) == list(range(1, 601))


def test_it_outlives_the_timeout_and_follows_a_redirect_without_its_secrets(origin, other_origin, start):
    pending = queue.Queue()
    origin["/"] = Reply(status=307, headers={"Location": other_origin.url})
    other_origin["/"] = serving(lambda _: iter(pending.get, None))
    daemon = start(stream(origin.url, 'timeout = "1s"', 'auth = { bearer = "hunter2" }'))
    pending.put('id: é 1\ndata: {"v": 1}\n\n')
    assert daemon.settled("it")["data"] == {"v": 1}
    time.sleep(1.5)
    pending.put('data: {"v":\ndata: 2}\n\n')
    eventually(lambda: added(daemon) == [2])
    assert len(other_origin.requests) == 1

    pending.put(None)
    eventually(lambda: len(other_origin.requests) == 2)
    pending.put(None)
    headers = other_origin.requests[1].headers
    assert headers["Last-Event-ID"].encode("latin-1").decode() == "é 1"
    assert (headers["Accept"], headers["Accept-Encoding"]) == ("text/event-stream", "identity")
    assert "Authorization" not in headers


def test_a_server_that_is_faster_than_the_store_loses_nothing(origin, start):
    origin["/"] = then_silence(origin, "".join(f'data: {{"n": {n}, "pad": "{"x" * 9000}"}}\n\n' for n in range(300)))
    daemon = start(stream(origin.url, "delta = true", 'select = "n"'))
    eventually(lambda: len(added(daemon)) >= 300)
    assert added(daemon) == list(range(300))
    assert len(origin.requests) == 1


def test_a_pause_hangs_up_even_while_the_server_is_held_back(origin, start):
    ended = []

    def flood(_):
        try:
            yield from (f"id: {n}\ndata: {n}\n\n" * 100 for n in itertools.count())
        finally:
            ended.append(True)

    origin["/"] = serving(flood)
    daemon = start(stream(origin.url))
    eventually(lambda: len(daemon.get("/v1/events?after=0")["events"]) > 5)
    daemon.post("/v1/feeds/it/pause")
    eventually(lambda: ended)
    daemon.post("/v1/feeds/it/resume")
    eventually(lambda: len(origin.requests) == 2)
    assert daemon.stop() == 0


def test_what_is_no_stream_fails_with_its_cause(origin, start):
    origin["/page"] = Reply("<p>Sign in", headers={"Content-Type": "text/html"})
    origin["/packed"] = Reply(
        gzip.compress(b"data: 1\n\n"), headers={"Content-Type": "text/event-stream", "Content-Encoding": "gzip"}
    )
    origin["/denied"] = Reply({"message": "no such topic"}, status=403)
    origin["/endless"] = serving(lambda _: itertools.repeat("x" * 60_000))
    origin["/lines"] = Reply("{}\n", headers={"Content-Type": "application/x-ndjson", "Content-Length": 999})
    origin["/broken"] = Reply(status=500, headers={"Content-Type": "text/event-stream", "Content-Length": 999})
    origin["/silent"] = lambda _: origin.closing.wait() and None
    causes = {
        "page": "the server sent text/html",
        "packed": "compressed",
        "denied": "HTTP 403: no such topic",
        "endless": "over max_body, which is 4194304 bytes",
        "lines": "the server sent application/x-ndjson",
        "broken": "HTTP 500",
        "silent": "timed out",
    }
    lines = ("stream = true", 'timeout = "1s"')
    daemon = start("".join(feed(name, f"{origin.url}/{name}", *lines, every=None) for name in causes))
    for name, cause in causes.items():
        assert cause in daemon.settled(name)["error"]["message"]


def test_one_pollerd_follows_the_events_of_another(origin, start):
    origin["/"] = {"v": 1}
    first = start(feed("tide", origin.url))
    first.settled("tide")
    socket = f'unix_socket = "{first.socket}"'
    second = start(stream("http://localhost/v1/events?after=0", socket, "delta = true", 'select = "id"'))
    eventually(lambda: added(second) == [1])
    second.kill()
    origin["/"] = {"v": 2}
    first.refresh("tide")
    second.start()
    eventually(lambda: added(second) == [1, 2])


def test_try_shows_the_first_message_or_says_why_there_is_none(origin, tmp_path):
    def attempt(config, *flags):
        (tmp_path / "c.toml").write_text(config)
        return pollerd("try", "it", "--config", tmp_path / "c.toml", *flags)

    origin["/"] = then_silence(origin, ": hello\n\n", 'data: {"v": 1}\n\n')
    origin["/quiet"] = then_silence(origin, ": hello\n\n")
    assert json.loads(attempt(stream(origin.url, "delta = true"), "--json").stdout) == {"v": 1}
    assert "text/event-stream; charset=utf-8" in attempt(stream(origin.url), "-v").stderr
    assert "sent no message in 1s" in attempt(stream(f"{origin.url}/quiet", 'timeout = "1s"')).stderr
    assert "needs `stream = true`" in attempt(feed("it", origin.url, 'timeout = "1s"')).stderr
