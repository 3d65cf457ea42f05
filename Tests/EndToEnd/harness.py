"""A scripted origin on loopback, and a real daemon in a scratch folder."""

import contextlib
import http.client
import http.server
import itertools
import json
import os
import signal
import socket
import subprocess
import threading
import time
import urllib.parse
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
POLLERD = os.path.abspath(os.environ.get("POLLERD", ROOT / ".build/debug/pollerd"))
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}


def eventually(probe, timeout=30):
    """The first true value of `probe`. The timeout only ends a hung test; nothing is timed by it."""
    deadline = time.monotonic() + timeout
    while not (value := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def counting(padding=0):
    """A reply whose `v` counts the requests."""
    counter = itertools.count()
    return lambda _: {"v": next(counter), **({"pad": os.urandom(padding // 2).hex()} if padding else {})}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def answering_once(path, answer):
    """Stands in for a daemon on the socket `path`: sends its first client the bytes `answer`, and hangs up."""
    with socket.create_server(path, family=socket.AF_UNIX) as server:

        def respond():
            with server.accept()[0] as connection:
                connection.recv(4096)
                connection.sendall(answer)

        threading.Thread(target=respond, daemon=True).start()
        yield


def pollerd(*arguments, env=None, **options):
    options.setdefault("text", True)
    command = [POLLERD, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, timeout=60, env=ENVIRONMENT | (env or {}), **options)


@dataclass
class Reply:
    """`body` is bytes, text, or a value to send as JSON."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object
    body: bytes
    time: float
    handler: object


class Origin(http.server.ThreadingHTTPServer):
    """`origin["/path"] = reply` scripts a path: a Reply, a bare body, or a function of the Request that gives either.

    A function that returns None hangs up. `requests` has all that were made.
    """

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        self.replies, self.requests = {}, []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __setitem__(self, path, reply):
        self.replies[path] = reply

    def seen(self, path):
        return [request for request in self.requests if request.path == path]

    def handle_error(self, *_):
        """The daemon may hang up at any time."""

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urllib.parse.urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(urllib.parse.parse_qsl(url.query))
        request = Request(self.command, url.path, query, self.headers, body, time.monotonic(), self)
        self.server.requests.append(request)
        reply = self.server.replies.get(url.path, Reply(status=404))
        if callable(reply):
            reply = reply(request)
        if reply is None:
            self.close_connection = True
            return
        if not isinstance(reply, Reply):
            reply = Reply(reply)
        body = reply.body if isinstance(reply.body, (bytes, str)) else json.dumps(reply.body)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Daemon:
    """`pollerd run --log json` on `config`, with its output in the files `stdout` and `stderr`."""

    def __init__(self, folder, config, env=None):
        self.folder = Path(folder)
        self.config, self.state = self.folder / "pollerd.toml", self.folder / "state"
        self.stdout, self.stderr = self.folder / "stdout", self.folder / "stderr"
        self.socket = str(self.folder / "sock")
        self.env = ENVIRONMENT | (env or {})
        self.log = "json"
        self.process = None
        self.config.write_text(config)

    @property
    def arguments(self):
        return ["run", "--config", self.config, "--state-dir", self.state, "--socket", self.socket, "--log", self.log]

    def start(self, wrapper=(), **options):
        with open(self.stdout, "ab") as stdout, open(self.stderr, "ab") as stderr:
            options = {"stdout": stdout, "stderr": stderr, "env": self.env, **options}
            self.process = subprocess.Popen([*wrapper, POLLERD, *self.arguments], **options)

        def is_up():
            assert self.process.poll() is None, self.stderr.read_text()
            try:
                return self.get("/v1/status")
            except (OSError, http.client.HTTPException):
                return None

        eventually(is_up)
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(30)

    def restart(self):
        self.kill()
        return self.start()

    def open(self, method, path, headers=None):
        """The response, with its body still to be read."""
        connection = http.client.HTTPConnection("localhost")
        with socket.socket(socket.AF_UNIX) as connection.sock:
            connection.sock.settimeout(30)
            connection.sock.connect(self.socket)
            connection.request(method, path, headers=headers or {})
            return connection.getresponse()

    def ask(self, method, path):
        """The status, and the body: parsed if it is JSON."""
        with self.open(method, path) as response:
            body = response.read()
            return response.status, json.loads(body) if "json" in response.getheader("Content-Type") else body

    def get(self, path):
        status, body = self.ask("GET", path)
        assert status == 200, body
        return body

    def post(self, path):
        status, body = self.ask("POST", path)
        assert status == 200, body
        return body

    def snapshot(self, feed):
        return self.get(f"/v1/feeds/{feed}")

    def settled(self, feed):
        """The snapshot, once a poll has ended."""
        eventually(lambda: self.snapshot(feed)["state"] != "pending")
        return self.snapshot(feed)

    def refresh(self, feed):
        return self.post(f"/v1/feeds/{feed}/refresh")

    def reload(self, config):
        self.config.write_text(config)
        return self.post("/v1/reload")

    def events(self, after=0):
        found = []
        while page := self.get(f"/v1/events?after={after}")["events"]:
            found += page
            after = page[-1]["id"]
        return found

    def cli(self, *arguments, env=None, **options):
        return pollerd(*arguments, env={"POLLERD_SOCKET": self.socket, **(env or {})}, **options)


def feed(name, url, *lines, provider="json", every="1h"):
    """A feed's table. With the default `every`, it polls at the start and then only when refreshed."""
    schedule = [f'every = "{every}"'] if every else []
    return "\n".join([f"[feeds.{name}]", f'provider = "{provider}"', f'url = "{url}"', *schedule, *lines, ""])
