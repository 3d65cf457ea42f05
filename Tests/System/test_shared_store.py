"""The installed service as a standby, in its sandbox. The database and the other daemon are outside the container."""

import contextlib
import ctypes
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor

from container import CLONE_NEWNET
from harness import Daemon, eventually
from postgres import Postgres, Relay


def listener_inside(system):
    def listen():
        with open(f"/proc/{system.init}/ns/net") as network:
            assert ctypes.CDLL(None).setns(network.fileno(), CLONE_NEWNET) == 0
        return socket.create_server(("127.0.0.1", 0))

    # Only that one thread changes its network.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(listen).result()


def test_the_service_stands_by_and_takes_over(service, system, monkeypatch):
    monkeypatch.setattr("harness.POLLERD", str(system.root / "usr/bin/pollerd"))
    with contextlib.ExitStack() as stack:
        postgres = stack.enter_context(Postgres())
        database = postgres.new_database()
        relay = stack.enter_context(contextlib.closing(Relay(postgres.port, listener=listener_inside(system))))
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        other = Daemon(folder, f'[daemon]\nstore = "{postgres.url(database)}"\nname = "other"')
        stack.callback(other.kill)
        other.start()

        credential = system.path("/etc/pollerd/credentials/database")
        credential.write_text(postgres.url(database, relay.port))
        stack.callback(credential.unlink)
        stack.callback(service.restart)
        service.configure('[daemon]\nstore = { credential = "database" }')
        system.run("systemctl restart pollerd")
        assert system.property("ActiveState") == "active"
        assert system.property("StatusText") == "Standing by for other"
        system.run("systemctl reload pollerd")

        other.stop()
        eventually(lambda: service.get("/v1/status")["role"] == "active")
        service.settled("tide")
        assert service.change() == 2
