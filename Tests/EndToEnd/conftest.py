import contextlib
import subprocess
import tempfile

import pytest
from harness import Daemon, Origin


@pytest.fixture
def origin():
    with Origin() as server:
        yield server


@pytest.fixture
def other_origin():
    with Origin() as server:
        yield server


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", tmp_path], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


@pytest.fixture
def prepare():
    """`prepare(config, env)` gives a daemon that is yet to be started, and is killed after the test."""
    with contextlib.ExitStack() as stack:

        def make(config, env=None):
            # Not tmp_path, whose names can be too long for a socket.
            daemon = Daemon(stack.enter_context(tempfile.TemporaryDirectory(prefix="pollerd-")), config, env)
            stack.callback(daemon.kill)
            return daemon

        yield make


@pytest.fixture
def start(prepare):
    """`start(config, env)` gives a running daemon."""
    return lambda config, env=None: prepare(config, env).start()
