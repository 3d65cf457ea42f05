"""The MQTT sink against Mosquitto, and against stand-ins for brokers of other habits."""

import itertools
import json
import os
import socket
import socketserver
import subprocess
import threading

import pytest
from brokers import Mosquitto
from harness import eventually, feed


@pytest.fixture
def broker(tmp_path):
    broker = Mosquitto(tmp_path)
    yield broker
    broker.stop()


@pytest.fixture
def counter(origin):
    """The config of a feed that changes with each poll."""
    values = itertools.count()
    origin["/"] = lambda _: {"v": next(values)}
    return feed("it", origin.url)


def mqtt(port, *lines, scheme="mqtt"):
    return "\n".join(["[sinks.m]", 'type = "mqtt"', f'url = "{scheme}://127.0.0.1:{port}"', *lines, ""])


def status(daemon):
    return daemon.get("/v1/status")["sinks"][1]


def test_a_denied_event_is_an_error_and_is_tried_again(broker, counter, start):
    broker.start(allowed=["pollerd/feeds/#"])
    daemon = start(counter + mqtt(broker.port))
    assert "denied a message to pollerd/events/it: Not authorized" in eventually(lambda: status(daemon)["error"])
    assert status(daemon)["cursor"] == 0
    broker.allow(["pollerd/#"])
    eventually(lambda: status(daemon)["cursor"] == 1)
    assert (status(daemon)["error"], status(daemon)["skipped"]) == (None, 0)


def test_a_denied_snapshot_blocks_nothing_and_is_tried_again(broker, origin, counter, start):
    broker.start(allowed=["pollerd/events/#", "pollerd/feeds/it"])
    daemon = start(feed("secret", origin.url) + counter + mqtt(broker.port))
    eventually(lambda: status(daemon)["warning"])
    said = daemon.cli("status").stderr
    assert "sink m cannot retain the snapshot of secret" in said and "Not authorized" in said
    daemon.settled("it")
    data = daemon.refresh("it")["data"]
    eventually(lambda: broker.retained("pollerd/feeds/it")["data"] == data)
    eventually(lambda: status(daemon)["cursor"] == 3)
    broker.allow(["pollerd/#"])
    assert broker.retained("pollerd/feeds/secret")["feed"] == "secret"
    eventually(lambda: status(daemon)["warning"] is None)


@pytest.mark.parametrize("limit", ["max_packet_size", "message_size_limit"])
def test_what_is_too_large_is_skipped_and_blocks_nothing(broker, origin, counter, start, limit):
    origin["/big"] = {"pad": "x" * 200_000}
    broker.start(f"{limit} 100000")
    daemon = start(feed("big", f"{origin.url}/big") + counter + mqtt(broker.port))
    daemon.settled("big"), daemon.settled("it"), daemon.refresh("it")
    eventually(lambda: status(daemon)["cursor"] == 3)
    assert status(daemon)["skipped"] == 1
    assert "too large for the broker" in status(daemon)["last_skip"]["reason"]
    assert "too large for the broker" in eventually(lambda: status(daemon)["warning"])
    eventually(lambda: broker.retained("pollerd/feeds/it")["data"] == {"v": 1})
    origin["/big"] = {"pad": ""}
    daemon.refresh("big")
    assert broker.retained("pollerd/feeds/big")["data"] == {"pad": ""}
    eventually(lambda: status(daemon)["warning"] is None)


def test_an_idle_sink_sends_its_snapshots_again_after_each_restart_of_the_broker(broker, counter, start):
    broker.start()
    daemon = start(counter + mqtt(broker.port, 'client_id = "kitchen"'))
    eventually(lambda: status(daemon)["cursor"] == 1)
    for _ in range(2):
        assert broker.retained("pollerd/feeds/it")["data"] == {"v": 0}
        broker.stop()
        broker.start()
    assert broker.retained("pollerd/feeds/it")["data"] == {"v": 0}
    assert "as kitchen (p5" in broker.log.read_text()


def test_a_refused_login_is_named(broker, counter, start):
    broker.start("allow_anonymous false")
    daemon = start(counter + mqtt(broker.port))
    assert eventually(lambda: status(daemon)["error"]).endswith("Not authorized")


def test_a_large_message_goes_over_tls_to_a_trusted_broker_only(broker, origin, start, tmp_path):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=broker"
    command += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    broker.start(f"certfile {tmp_path}/cert.pem", f"keyfile {tmp_path}/key.pem")
    origin["/"] = {"pad": "x" * 8_000_000}
    config = feed("it", origin.url) + mqtt(broker.port, scheme="mqtts")
    daemon = start(config)
    assert "TLS" in eventually(lambda: status(daemon)["error"])
    daemon.reload(config + f'tls = {{ ca = "{tmp_path}/cert.pem" }}')
    eventually(lambda: status(daemon)["cursor"] == 1)
    assert status(daemon)["skipped"] == 0


def test_it_works_with_thousands_of_long_polls_open(broker, counter, start):
    broker.start()
    with socket.create_server(("127.0.0.1", 0), backlog=4096) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        cursor = 'long_poll = { cursor = "c", param = "c" }'
        held = "".join(feed(f"held{number}", f"{url}/{number}", cursor, every=None) for number in range(2000))
        daemon = start(held)
        eventually(lambda: len(os.listdir(f"/proc/{daemon.process.pid}/fd")) > 2000)
        daemon.reload(held + counter + mqtt(broker.port))
        assert broker.retained("pollerd/feeds/it")["data"] == {"v": 0}
        daemon.refresh("it")
        eventually(lambda: status(daemon)["cursor"] == 2)


class StandIn(socketserver.ThreadingTCPServer):
    """A broker that gives `version_5_answer` to MQTT 5. Unless that accepts, it hangs up; it always accepts 3.1.1."""

    daemon_threads = True

    def __init__(self, version_5_answer):
        super().__init__(("127.0.0.1", 0), StandInHandler)
        self.port = self.server_address[1]
        self.version_5_answer = version_5_answer
        self.messages = {}
        self.pings = 0
        self.connections = 0
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class StandInHandler(socketserver.StreamRequestHandler):
    CONNECT, PUBLISH, PING = 1, 3, 12

    def handle(self):
        self.server.connections += 1
        while first := self.rfile.read(1):
            kind = first[0] >> 4
            body = self.rfile.read(self.read_length())
            if kind == self.CONNECT:
                answer = self.server.version_5_answer if body[6] == 5 else b"\x20\x02\x00\x00"
                self.wfile.write(answer)
                if answer[3:4] != b"\x00":
                    return
            elif kind == self.PUBLISH:
                topic_end = 2 + int.from_bytes(body[:2], "big")
                self.server.messages[body[2:topic_end].decode()] = body[topic_end + 2 :]
                self.wfile.write(b"\x40\x02" + body[topic_end : topic_end + 2])
            elif kind == self.PING:
                self.server.pings += 1
                self.wfile.write(b"\xd0\x00")

    def read_length(self):
        length = 0
        for shift in itertools.count(0, 7):
            [byte] = self.rfile.read(1)
            length |= (byte & 127) << shift
            if byte < 128:
                return length


@pytest.mark.parametrize("answer", [b"\x20\x02\x00\x01", b"\x20\x03\x00\x84\x00", b""])
def test_a_broker_that_speaks_only_3_1_1_still_works(counter, start, answer):
    with StandIn(answer) as broker:
        daemon = start(counter + mqtt(broker.port))
        eventually(lambda: status(daemon)["cursor"] == 1 and "pollerd/feeds/it" in broker.messages)
        assert [json.loads(broker.messages["pollerd/events/it"])] == daemon.events()
        assert "warning" not in daemon.stderr.read_text()


def test_an_idle_connection_is_kept_alive_as_often_as_the_broker_asks(counter, start):
    accept_with_keep_alive_of_2_seconds = b"\x20\x06\x00\x00\x03\x13\x00\x02"
    with StandIn(accept_with_keep_alive_of_2_seconds) as broker:
        start(counter + mqtt(broker.port))
        eventually(lambda: broker.pings >= 2)
        assert broker.connections == 1
