"""Bodies as servers really pack them, and feeds as they really write them."""

import gzip
import json
import zlib

import pytest
from harness import Reply, feed

DATA = list(range(100_000))
TEXT = json.dumps(DATA).encode()


def coded(body, coding, **options):
    return Reply(body, headers={"Content-Encoding": coding}, **options)


PACKED = {
    "gzip file": Reply(gzip.compress(TEXT)),
    "packed twice": coded(gzip.compress(gzip.compress(TEXT)), "gzip"),
    "two members": coded(gzip.compress(TEXT[:9]) + gzip.compress(TEXT[9:]), "gzip"),
    "deflate": coded(zlib.compress(TEXT), "deflate"),
    "deflate with no header": coded(zlib.compress(TEXT)[2:], "deflate"),
    "made-up coding": coded(TEXT, "utf-8"),
}


@pytest.mark.parametrize("name", PACKED)
def test_a_body_is_unpacked(origin, start, name):
    origin["/"] = PACKED[name]
    assert start(feed("f", origin.url)).settled("f")["data"] == DATA


def test_a_transfer_coding_is_unpacked(origin, start):
    def answer(request):
        packed = zlib.compress(b"[1]")
        head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: deflate, chunked\r\n\r\n"
        request.handler.wfile.write(head + b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed))

    origin["/"] = answer
    assert start(feed("f", origin.url)).settled("f")["data"] == [1]


@pytest.mark.parametrize("coding", ["gzip", "identity"])
def test_a_cut_stream_fails_though_the_rest_would_parse(origin, start, coding):
    packed = gzip.compress(b"1234567890", 0)
    origin["/"] = coded(packed, coding)
    daemon = start(feed("f", origin.url))
    daemon.settled("f")
    origin["/"] = coded(packed[:-12], coding)
    snapshot = daemon.refresh("f")
    assert "cut off" in snapshot["error"]["message"]
    assert snapshot["data"] == 1234567890


def test_a_cut_error_page_does_not_hide_its_status(origin, start):
    origin["/"] = coded(gzip.compress(b"gone")[:-3], "gzip", status=410)
    assert start(feed("f", origin.url)).settled("f")["error"]["kind"] == "http"


@pytest.mark.parametrize("inner", [gzip.compress(bytes(1 << 20)), gzip.compress(b"") * 50_000], ids=["much", "nothing"])
def test_a_bomb_is_refused_whatever_it_unpacks_to(origin, start, inner):
    origin["/"] = Reply(gzip.compress(inner * 20))
    daemon = start(feed("f", origin.url, 'max_body = "1MiB"'))
    assert daemon.settled("f")["error"]["kind"] == "limit"


def test_a_sloppy_feed_makes_only_its_real_event(origin, start):
    head = b'<rss version="2.0"><channel><item><guid>a</guid><description><b>A</b></description></item>'
    origin["/"] = head + b"</channel></rss>"
    daemon = start(feed("f", origin.url, provider="rss"))
    daemon.settled("f")
    added = b"<item><guid>b</guid><description>Caf\xe9<br></description></item>"
    origin["/"] = b"<br />\n<b>Warning</b>: slow<br />\n" + head + added + b"</channel></rss>"
    assert daemon.refresh("f")["data"]["items"][1]["summary"] == "Caf\ufffd<br>"
    assert [change["op"] for change in daemon.events()[-1]["changes"]] == ["added"]


def test_a_plain_body_that_is_called_gzip_is_read(origin, start):
    origin["/"] = Reply({"pad": "x" * 100_000}, headers={"Content-Encoding": "gzip"})
    assert start(feed("it", origin.url)).settled("it")["data"] == {"pad": "x" * 100_000}
