import gzip
import subprocess

import pytest
from harness import Reply, eventually, feed

LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
HOSTILE = {
    "gzip": ("json", lambda: Reply(gzip.compress(bytes(200 << 20), 1), headers={"Content-Encoding": "gzip"})),
    "brackets": ("json", lambda: "[" * 200_000),
    "digits": ("json", lambda: "1" * 1_000_000),
    "entities": ("xml", lambda: f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e9;</a>'),
    "elements": ("xml", lambda: "<a>" * 200_000),
}

# Stands in for the resolver, so that the test asks no real one.
SLOW_RESOLVER = """
#include <netdb.h>
#include <unistd.h>
int getaddrinfo(const char *name, const char *port, const struct addrinfo *hints, struct addrinfo **found) {
    sleep(600);
    return EAI_AGAIN;
}
"""


@pytest.mark.parametrize("name", HOSTILE)
def test_a_reply_past_a_limit_fails_that_poll_only(origin, start, name):
    provider, make = HOSTILE[name]
    origin["/bad"], origin["/good"] = make(), {"v": 1}
    daemon = start(feed("bad", f"{origin.url}/bad", provider=provider) + feed("good", f"{origin.url}/good"))
    assert daemon.settled("bad")["error"]["kind"] == "limit"
    assert daemon.refresh("good")["state"] == "ok"


def test_a_dripping_server_times_out_alone(origin, start):
    def drip(request):
        request.handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while not origin.closing.wait(0.2):
            request.handler.wfile.write(b" ")

    origin["/drip"], origin["/good"] = drip, {"v": 1}
    patient, hasty = (
        feed("patient", f"{origin.url}/drip", 'timeout = "1h"'),
        feed("hasty", f"{origin.url}/drip", "timeout = 1"),
    )
    daemon = start(patient + hasty + feed("good", f"{origin.url}/good"))
    assert daemon.settled("hasty")["error"]["kind"] == "timeout"
    assert daemon.refresh("good")["state"] == "ok"
    assert daemon.snapshot("patient")["state"] == "pending"


def test_a_slow_name_lookup_holds_up_neither_feeds_nor_cancelling(origin, start, tmp_path):
    library = tmp_path / "resolver.so"
    subprocess.run(["cc", "-shared", "-xc", "-", "-o", library], input=SLOW_RESOLVER, text=True, check=True)
    origin["/"] = {"v": 1}
    config = feed("slow", "http://slow.invalid/", 'timeout = "1h"') + feed(
        "hasty", "http://slow.invalid/", "timeout = 1"
    )
    daemon = start(config + feed("good", origin.url), {"LD_PRELOAD": str(library)})
    assert daemon.settled("hasty")["error"]["kind"] == "timeout"
    eventually(lambda: daemon.snapshot("slow")["next_poll_reason"] == "polling now")
    assert daemon.post("/v1/feeds/slow/pause")["state"] == "paused"
    assert daemon.refresh("good")["state"] == "ok"
    assert daemon.stop() == 0


def test_a_large_document_goes_through_the_workers(origin, start):
    items = [{"id": n, "text": "x" * 100} for n in range(20_000)]
    origin["/"] = items
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    origin["/"] = edited = [*items[:9000], {"id": 9000, "text": "y"}, *items[9001:]]
    assert daemon.refresh("it")["data"] == edited
    assert [change["path"] for change in daemon.events(1)[0]["changes"]] == ["/id=9000/text"]
