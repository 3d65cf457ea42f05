"""The loopback servers that the benchmark polls."""

import contextlib
import http.server
import json
import os
import random
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rig import Pollerd, Process, free_port, program, scratch, wait_until

SIZES = {"1k": 1_000, "50k": 50_000, "30m": 30_000_000}

NGINX = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr; worker_rlimit_nofile 8192;
events {{ worker_connections 4096; }}
http {{
  access_log off; default_type application/json; keepalive_requests 1000000; output_buffers 2 128k;
  client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
  uwsgi_temp_path {folder}; scgi_temp_path {folder};
  server {{
    listen 127.0.0.1:{port}; listen 127.0.0.1:{tls_port} ssl;
    ssl_certificate {folder}/cert.pem; ssl_certificate_key {folder}/key.pem;
    location /unchanged/ {{ alias {folder}/; etag off; add_header Last-Modified ""; }}
    location /changed/ {{ alias {folder}/; sub_filter_types *; sub_filter STAMP $request_id; }}
    location /numbered/ {{ alias {folder}/; sub_filter_types *; sub_filter '"total"' '"value":$msec,"total"'; }}
    location /conditional/ {{ alias {folder}/; }}
    location /count {{ stub_status; }}
  }}
}}
"""


def document(size: int) -> str:
    """A keyed list of about `size` bytes, with the field that changes in its middle item."""

    def item(n: int) -> dict[str, object]:
        return {"id": n, "name": f"Item {n}", "price": n * 1.25, "tags": ["a", "b"], "url": f"/items/{n}", "note": ""}

    count = size // len(json.dumps(item(size // 200), separators=(",", ":")))
    items = [item(n) for n in range(count)]
    items[count // 2]["note"] = "STAMP"
    return json.dumps({"total": count, "items": items}, separators=(",", ":"))


def chart() -> str:
    """Like Apple's chart of 100 albums: 90 KB as it is served, and 65 KB without its white space.

    BENCH_CHART may name a recorded one to use instead. The field that changes is the middle album's name.
    """
    chance = random.Random(1)

    def words(count: int) -> str:
        return " ".join(chance.choices(["Blue", "Night", "Señor", "Again", "Hearts", "The", "Deluxe", "Road"], k=count))

    def genre(number: int) -> dict[str, object]:
        return {"genreId": str(number), "name": words(1), "url": f"https://itunes.example.org/us/genre/id{number}"}

    def album() -> dict[str, object]:
        number, artist = (str(chance.randrange(10**9, 2 * 10**9)) for _ in range(2))
        return {
            "artistName": words(2),
            "id": number,
            "name": words(3),
            "releaseDate": f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
            "kind": "albums",
            "artistId": artist,
            "artistUrl": f"https://music.example.org/us/artist/their-name/{artist}",
            "contentAdvisoryRating": "Explict",
            "artworkUrl100": f"https://is1-ssl.example.org/image/thumb/{chance.randbytes(42).hex()}/100x100bb.jpg",
            "genres": [genre(chance.randint(2, 33)), genre(34)],
            "url": f"https://music.example.org/us/album/the-album-name/{number}",
        }

    if path := os.environ.get("BENCH_CHART"):
        feed = json.loads(Path(path).read_text())["feed"]
    else:
        albums = [album() for _ in range(100)]
        feed = {"title": "Top Albums", "country": "us", "updated": "Sat, 11 Jan 2025 04:14:12 +0000", "results": albums}
    feed["results"][len(feed["results"]) // 2]["name"] = "STAMP"
    # collectd needs a number to collect.
    return json.dumps({"feed": feed, "total": len(feed["results"])}, indent=2, ensure_ascii=False)


@dataclass
class Nginx:
    port: int
    tls_port: int
    folder: Path

    def url(self, kind: str, size: str, tls: bool = False) -> str:
        return (
            f"https://127.0.0.1:{self.tls_port}/{kind}/{size}" if tls else f"http://127.0.0.1:{self.port}/{kind}/{size}"
        )

    def requests(self) -> int:
        with socket.create_connection(("127.0.0.1", self.port)) as client, client.makefile() as answer:
            client.sendall(b"GET /count HTTP/1.0\r\n\r\n")
            return int(answer.read().splitlines()[-2].split()[2])


@contextlib.contextmanager
def nginx() -> Iterator[Nginx]:
    with scratch() as folder:
        for name, size in SIZES.items():
            (folder / name).write_text(chart() if name == "50k" else document(size))
        certificate = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench"
        certificate += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
        subprocess.run(certificate.split(), cwd=folder, check=True, capture_output=True)
        server = Nginx(free_port(), free_port(), folder)
        (folder / "nginx.conf").write_text(NGINX.format(folder=folder, port=server.port, tls_port=server.tls_port))
        with contextlib.closing(Process([program("nginx"), "-c", f"{folder}/nginx.conf"], folder / "output")):
            wait_until(server.requests)
            yield server


class ScriptedOrigin:
    """Serves each feed the last text that it was given."""

    def __init__(self) -> None:
        self.bodies: dict[str, bytes] = {}
        bodies = self.bodies

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                body = bodies.get(self.path, b"")
                self.send_response_only(200 if body else 404)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                with contextlib.suppress(OSError):
                    self.wfile.write(body)

        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def refresh(self, daemon: Pollerd, feed: str, text: str) -> None:
        """Has the feed poll `text`, and waits until that is stored."""
        self.bodies[f"/{feed}"] = text.encode()
        daemon.fetch(f"/v1/feeds/{feed}/refresh", method="POST")

    def close(self) -> None:
        self.server.shutdown()
        self.server.server_close()


class HeldOrigin:
    """Holds each long poll until it is told to answer."""

    SETTING = 'long_poll = { cursor = "header:X-Index", param = "index", wait = "1h" }'

    def __init__(self) -> None:
        self.listener = socket.create_server(("127.0.0.1", 0), backlog=4096)
        self.listener.settimeout(30)
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}/"
        self.clients: list[socket.socket] = []
        self.index = 0

    def hold(self, count: int) -> None:
        while len(self.clients) < count:
            client, _ = self.listener.accept()
            client.settimeout(30)
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.clients.append(client)

    def answer(self) -> float:
        """Answers the first client's request with a new value, and returns when it did."""
        self.clients[0].recv(4096)
        self.index += 1
        body = f'{{"v":{self.index}}}'
        reply = f"HTTP/1.1 200 OK\r\nX-Index: {self.index}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        sent = time.perf_counter()
        self.clients[0].sendall(reply)
        return sent

    def close(self) -> None:
        for each in [self.listener, *self.clients]:
            each.close()
