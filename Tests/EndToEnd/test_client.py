"""How the commands reach the daemon's socket."""

import pytest
from harness import answering_once, free_port, pollerd


def test_no_proxy_variable_diverts_a_command(start):
    daemon = start("")
    for scheme in ("http", "socks5h"):
        proxy = f"{scheme}://127.0.0.1:{free_port()}"
        result = daemon.cli("status", "--json", env={"http_proxy": proxy, "all_proxy": proxy, "ALL_PROXY": proxy})
        assert (result.returncode, result.stderr) == (0, "")


def test_a_socket_path_that_is_too_long_is_named(tmp_path):
    result = pollerd("--socket", tmp_path / ("x" * 120), "status")
    assert "File name too long" in result.stderr


@pytest.mark.parametrize("answer", [b"", b"HTTP/1.1 200 OK\r\nContent-"])
def test_a_daemon_that_hangs_up_early_is_reported(prepare, answer):
    daemon = prepare("")
    with answering_once(daemon.socket, answer):
        assert "closed the connection" in daemon.cli("status").stderr
