"""What streams of server-sent events cost, when they are quiet and when they are busy."""

import contextlib
import time

from origins import HeldOrigin, Nginx
from report import row, table
from rig import feeds, pollerd, wait_until

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n"


def measure(streams: int, each: int) -> None:
    messages = "".join(f'id: {n}\ndata: {{"n": {n}}}\n\n' for n in range(each)).encode()
    with (
        contextlib.closing(HeldOrigin()) as origin,
        pollerd(feeds(streams, origin.url, "stream = true", "delta = true")) as daemon,
    ):
        origin.hold(streams)
        for client in origin.clients:
            client.sendall(HEAD)
        daemon.settle()
        began, cpu = time.monotonic(), daemon.cpu
        for client in origin.clients:
            client.sendall(messages)
        count = streams * each
        wait_until(lambda: daemon.get("/v1/status")["event_id"] == streams + count, pause=0.05)
        rate, cost = count / (time.monotonic() - began), (daemon.cpu - cpu) * 1000 / count
        row(f"{streams:,}, with {each:,} each", f"{rate:.0f}", f"{cost:.2f}", f"{daemon.megabytes('VmHWM'):.0f}")


def streaming(_: Nginx) -> None:
    table("Streams of small messages", "Messages a second", "CPU, ms a message", "Peak RSS, MB")
    for streams, each in [(1, 2_000), (1, 20_000), (1_000, 50)]:
        measure(streams, each)
