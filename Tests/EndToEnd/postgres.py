"""A PostgreSQL server of our own on loopback, and a relay to it that can be slowed or cut."""

import contextlib
import itertools
import os
import queue
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from harness import free_port

PASSWORD = "open-sesame"


class Postgres:
    """Runs Debian's binaries in a scratch folder. The role `pollerd` owns each new database, and is no superuser."""

    def __init__(self, *settings, parent=None):
        self.programs = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))
        self.folder = Path(tempfile.mkdtemp(prefix="pollerd-", dir=parent))
        self.port = free_port()
        self.settings = ["listen_addresses=127.0.0.1", f"unix_socket_directories={self.folder}", *settings]
        self.names = (f"db{number}" for number in itertools.count())
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)

    def __enter__(self):
        self.run("initdb", "--no-sync", "--auth-local=trust", "--auth-host=scram-sha-256", "--username=admin", "data")
        self.start()
        self.sql(f"CREATE ROLE pollerd LOGIN PASSWORD '{PASSWORD}'")
        return self

    def __exit__(self, *_):
        with contextlib.suppress(subprocess.CalledProcessError):
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def run(self, program, *arguments):
        command = [self.programs / program, *arguments]
        return subprocess.run(command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.PIPE, text=True)

    def start(self):
        options = " ".join(f"-c {setting}" for setting in [f"port={self.port}", *self.settings])
        self.run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def stop(self, mode="fast"):
        """The mode `immediate` is a crash."""
        self.run("pg_ctl", "stop", "-D", "data", "-m", mode)

    def sql(self, statement, database="postgres"):
        login = ["-h", self.folder, "-p", str(self.port), "-U", "admin", "-d", database]
        return self.run("psql", "-XAt", *login, "-c", statement).stdout.strip()

    def new_database(self, owner="pollerd"):
        name = next(self.names)
        self.sql(f"CREATE DATABASE {name} OWNER {owner}")
        return name

    def url(self, database, port=None, password=PASSWORD):
        return f"postgresql://pollerd:{password}@127.0.0.1:{port or self.port}/{database}"


class Relay:
    """Stands between one daemon and the server. `delay` is what it adds to a round trip, in seconds."""

    def __init__(self, server_port, delay=0, listener=None):
        self.server_port, self.delay = server_port, delay
        self.listener = listener or socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.sockets = set()
        self.is_refusing = self.is_silent = self.is_awaiting_commit = False
        self.lost_an_answer = threading.Event()
        threading.Thread(target=self.accept, daemon=True).start()

    def cut(self):
        """Closes every connection, and each new one."""
        self.is_refusing = True
        self.close_connections()

    def go_silent(self):
        """Drops all that is sent, as a pulled cable does."""
        self.is_silent = True

    def cut_after_commit(self):
        """Cuts when the server answers that it has stored an event, so that the daemon never hears of it."""
        self.lost_an_answer.clear()
        self.is_awaiting_commit = True

    def mend(self):
        if self.is_silent:
            self.close_connections()
        self.is_refusing = self.is_silent = self.is_awaiting_commit = False

    def close(self):
        self.cut()
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def close_connections(self):
        for end in list(self.sockets):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self.serve, args=(self.listener.accept()[0],), daemon=True).start()

    def serve(self, client):
        with client, contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.server_port)) as server:
            self.sockets |= {client, server}
            has_sent_event = False

            def passes_up(data):
                nonlocal has_sent_event
                has_sent_event |= self.is_awaiting_commit and b'"type":"changed"' in data
                return True

            def passes_down(data):
                if has_sent_event and self.is_awaiting_commit and b"COMMIT\0" in data:
                    self.cut()
                    self.lost_an_answer.set()
                return not self.is_refusing

            upward = threading.Thread(target=self.carry, args=(client, server, passes_up), daemon=True)
            upward.start()
            self.carry(server, client, passes_down)
            upward.join()
            self.sockets -= {client, server}

    def carry(self, source, target, passes):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        under_way = queue.SimpleQueue()

        def deliver():
            with contextlib.suppress(OSError):
                for due, data in iter(under_way.get, None):
                    time.sleep(max(due - time.monotonic(), 0))
                    target.sendall(data)
            if not self.is_silent:
                with contextlib.suppress(OSError):
                    target.shutdown(socket.SHUT_RDWR)

        delivery = threading.Thread(target=deliver, daemon=True)
        delivery.start()
        with contextlib.suppress(OSError):
            while not self.is_refusing and (data := source.recv(1 << 16)) and passes(data):
                if not self.is_silent:
                    under_way.put((time.monotonic() + self.delay / 2, data))
        under_way.put(None)
        delivery.join()
