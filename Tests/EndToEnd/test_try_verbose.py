"""`try -v`, and errors that follow a redirect."""

import re

import pytest
from harness import Reply, feed, pollerd

KEY = "a-long-secret-key"


@pytest.fixture
def trace(tmp_path):
    def run(config, env=None):
        (tmp_path / "pollerd.toml").write_text(config)
        return pollerd("try", "it", "-v", "--config", tmp_path / "pollerd.toml", env=env)

    return run


def test_it_shows_each_hop_with_headers_timings_and_the_start_of_the_body(origin, other_origin, trace):
    origin["/old"] = Reply(status=302, headers={"Location": f"{other_origin.url}/login?next=old"})
    page = "<h1>Blocked</h1>\n\x1b[2JAsk the desk." + "x" * 5000
    other_origin["/login"] = Reply(page, 403, {"Server": "gate\x1b[2J"})
    result = trace(feed("it", origin.url + "/old", 'headers = { X-Team = "blue" }'))
    assert (result.returncode, result.stdout) == (1, "")
    lines = result.stderr.splitlines()
    expected = [
        f"> GET {origin.url}/old",
        "> X-Team: blue",
        "< HTTP 302",
        f"> GET {other_origin.url}/login?next=old",
        "< HTTP 403",
        "< Server: gate[2J",
        "| <h1>Blocked</h1>",
    ]
    assert [line for line in lines if line in expected] == expected
    assert re.search(rf"^\* {len(page)} bytes; .*connected at \d+ ms, first byte at \d+ ms, done", result.stderr, re.M)
    assert "\x1b" not in result.stderr and len(result.stderr) < 2500
    assert lines[-1].endswith(f"HTTP 403, after a redirect to {other_origin.url}/login?next=… (http)")


def test_the_data_stays_alone_on_stdout(origin, trace):
    origin["/"] = {"v": 1}
    result = trace(feed("it", origin.url))
    assert (result.returncode, result.stdout) == (0, '{"v":1}\n')
    assert '| {"v": 1}' in result.stderr


def test_secrets_are_masked_even_when_short_or_echoed(origin, trace):
    def echo(request):
        headers = {"Set-Cookie": "session=crumbs; Path=/", "X-Echo": KEY, "WWW-Authenticate": 'Basic realm="desk"'}
        return Reply(f"{request.headers} {request.query} {request.body} pw1" + "x" * 690 + KEY * 20, 401, headers)

    origin["/"] = Reply(status=307, headers={"Location": f"/in?signature=signed&k={KEY}"})
    origin["/in"] = echo
    keys = [
        'method = "POST"',
        'body = "a body that is private"',
        'query = { k = { env = "KEY" } }',
        'headers = { X-Pin = { env = "PIN" } }',
        'auth = { user = "me", password = "pw1" }',
    ]
    shown = trace(feed("it", origin.url, *keys), env={"KEY": KEY, "PIN": "q7z"}).stderr
    for secret in KEY[:8], "q7z", "pw1", "bWU6cHcx", "crumbs", "=signed", "private":
        assert secret not in shown
    for line in "> Authorization: Basic ***", "< Set-Cookie: session=***", '< WWW-Authenticate: Basic realm="desk"':
        assert line in shown.splitlines()


def test_an_access_token_is_never_shown(origin, trace):
    origin["/token"] = {"access_token": "a-fresh-token"}
    origin["/"] = lambda request: Reply(request.headers["Authorization"], 403)
    auth = f'auth = {{ token_url = "{origin.url}/token", client_id = "me", client_secret = "{KEY}" }}'
    shown = trace(feed("it", origin.url, auth)).stderr
    assert f"> POST {origin.url}/token" in shown and "| Bearer ***" in shown
    assert "a-fresh-token" not in shown and KEY not in shown


def test_the_daemons_error_says_where_a_redirect_led(origin, start):
    origin["/moved"] = Reply(status=301, headers={"Location": "/login?ticket=private"})
    origin["/login"] = origin["/direct"] = "<html>Sign in</html>"
    daemon = start(feed("moved", origin.url + "/moved") + feed("direct", origin.url + "/direct"))
    direct = daemon.settled("direct")["error"]["message"]
    assert daemon.settled("moved")["error"]["message"] == f"{direct}, after a redirect to {origin.url}/login?ticket=…"
