"""Replies that grow the most, or take the most work, for their size."""

import contextlib
import gzip
import http.server
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rig import Pollerd, feeds, pollerd


@dataclass
class Case:
    provider: str
    # Takes 1 for the first poll and 2 for the second, so that there is something to compare.
    reply: Callable[[int], str]
    settings: str = ""


def listed(item: str, count: int) -> str:
    """A JSON list, in whose items `#` stands for the position."""
    return "[" + ",".join(item.replace("#", str(position)) for position in range(count)) + "]"


def rss(content: str, attributes: str = "") -> str:
    return f"<rss {attributes}><channel><title>t</title>{content}</channel></rss>"


def rates(base: str, rate: str, count: int) -> str:
    return f'{{"rates":{{"USD":{base},' + ",".join(f'"C{number}":{rate}' for number in range(count)) + "}}"


LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
NAMES = "".join(f"<a{n}/>" for n in range(45_000))
LONG_BASE = f'xml:base="http://a.test/{"b" * 1900}/"'
FIELDS = "fields = { " + ", ".join(f'f{n} = "a"' for n in range(200)) + " }"
FIVE_FIELDS = "fields = { " + ", ".join(f'f{n} = "a"' for n in range(5)) + " }"
THRESHOLD = 'rules = [{ path = "$[*]", min_change = "1%" }]'

CASES = {
    "200 MB of gzip": Case("json", lambda _: "\0" * 200_000_000),
    "200,000 nested brackets": Case("json", lambda _: "[" * 200_000),
    "A million-digit number": Case("json", lambda _: "1" * 1_000_000),
    "Expanding XML entities": Case("xml", lambda _: f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e9;</a>'),
    "Entities that hold elements": Case(
        "rss", lambda _: f'<!DOCTYPE rss [<!ENTITY e "{"<item/>" * 1000}">]>' + rss("&e;" * 290)
    ),
    "Entities that hold 2 MB of quotes": Case(
        "xml", lambda n: f"<!DOCTYPE a [<!ENTITY e '{n}{chr(34) * 50_000}'>]><a>{'&e;' * 38}{chr(34) * 900_000}</a>"
    ),
    "45,000 names in a long namespace": Case("xml", lambda n: rss(f"{n}{NAMES}", f'xmlns="urn:{"n" * 500_000}"')),
    "A default attribute with a long name": Case(
        "xml", lambda _: f'<!DOCTYPE r [<!ATTLIST a {"n" * 40_000} CDATA "">]><r>{"<a/>" * 200_000}</r>'
    ),
    "400,000 XML nodes": Case("xml", lambda n: f"<r>{f'<a/>{n}' * 199_000}</r>"),
    "140,000 empty news items": Case("rss", lambda n: rss(f"{n}" + "<item/>" * 140_000)),
    "Links joined to a long base": Case("rss", lambda _: rss("<item><link>a</link></item>" * 36_000, LONG_BASE)),
    "Such links, just within the limit": Case(
        "rss",
        lambda n: rss("".join(f"<item><link>{n}-{i}</link></item>" for i in range(2900)) + " " * 880_000, LONG_BASE),
    ),
    "200 fields that repeat 1 MB": Case("json", lambda n: f'{{"a":"{str(n) * 990_000}"}}', FIELDS),
    "5 such fields, just within the limit": Case("json", lambda n: f'{{"a":"{str(n) * 990_000}"}}', FIVE_FIELDS),
    "A query that searches within a search": Case(
        "json", lambda n: "[" * 250 + listed(str(n), 1000) + "]" * 250, 'select = "$..*..*..*"'
    ),
    "Long numbers as ids of news items": Case(
        "rss", lambda n: '{"version":"1","items":' + listed(f'{{"id":{n}#e9999}}', 40_000) + "}"
    ),
    "Long numbers as keys": Case("json", lambda n: listed(f'{{"id":1#e9999,"v":{n}}}', 4000)),
    "Long numbers under a threshold": Case(
        "json", lambda n: listed("1e9999" if n == 1 else "1e-9999", 5000), THRESHOLD
    ),
    "Rates that leap": Case(
        "frankfurter", lambda n: rates("3", "1e9990" if n == 1 else "1e-9990", 50_000), 'base = "USD"'
    ),
    "A rate rebased past the limit": Case("frankfurter", lambda _: rates("1e-6000", "1e6000", 1), 'base = "USD"'),
}


@contextlib.contextmanager
def serving(bodies: list[bytes]) -> Iterator[str]:
    """Gives each gzip body in turn."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = bodies.pop(0)
            head = b"HTTP/1.0 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: %d\r\n\r\n" % len(body)
            with contextlib.suppress(OSError):
                self.wfile.write(head + body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def loop_seconds(daemon: Pollerd) -> float:
    """The CPU time of the event loop, which is the main thread."""
    return int((daemon.proc / "schedstat").read_text().split()[0]) / 1e9


def wait_for_quiet(daemon: Pollerd) -> None:
    cpu = 0.0
    while daemon.cpu - cpu > 0.002:
        cpu = daemon.cpu
        time.sleep(0.3)


def measure(case: Case) -> tuple[str, float, float, float]:
    """The kind of error; the daemon's CPU in seconds; the loop's for the second poll; and the peak RSS in MB."""
    bodies = [gzip.compress(case.reply(poll).encode(), 6) for poll in (1, 2)]
    with serving(bodies) as url:
        config = feeds(1, url, 'every = "1h"', case.settings).replace('"json"', f'"{case.provider}"', 1)
        with pollerd(config) as daemon:
            wait_for_quiet(daemon)
            before = loop_seconds(daemon)
            daemon.fetch("/v1/feeds/f0/refresh", method="POST")
            wait_for_quiet(daemon)
            figures = daemon.cpu, loop_seconds(daemon) - before, daemon.megabytes("VmHWM")
            error = daemon.get("/v1/feeds/f0")["error"]
            return error["kind"] if error else "none", *figures
