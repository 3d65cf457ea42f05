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
        "> X-Team: ***",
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


def test_a_servers_own_tokens_are_masked_wherever_they_appear(origin, trace):
    headers = {
        "Location": "/in?X-Amz-Signature=SIGNED0123",
        "Link": '</next?page=2&access_token=LINKED0123>; rel="next"',
        "Set-Cookie": "session=CRUMBS0123; Path=/",
    }
    origin["/"] = Reply('<a href="/in?a=1&amp;X-Amz-Signature=SIGNED0123">Found</a>', 302, headers)
    origin["/in"] = Reply(r'"CRUMBS0123" and "SIGNED0123" are old: see "/new?a=1\u0026token=FRESH0123"', 403)
    shown = trace(feed("it", origin.url)).stderr
    assert not re.search("SIGNED|LINKED|CRUMBS|FRESH", shown)
    assert '< Link: </next?page=2&access_token=***>; rel="next"' in shown
    assert '| "***" and "***" are old' in shown


def test_short_values_of_the_config_are_masked_but_not_the_words_that_have_their_letters(origin, trace):
    headers = {"Content-Type": "application/json", "X-RateLimit-Remaining-Tokens": "0"}
    origin["/"] = Reply("Start a new search: 739104 and 482913 are wrong for art and /?author=a", 403, headers)
    query = 'query = { code = "739104", keywords = "e", author = "a", topic = "art", format = "json" }'
    lines = trace(feed("it", origin.url, query, 'headers = { X-Pin = "482913" }')).stderr.splitlines()
    assert lines[0] == f"> GET {origin.url}/?code=***&keywords=***&author=***&topic=***&format=***"
    assert "| Start a new search: *** and *** are wrong for *** and /?author=***" in lines
    assert {"> X-Pin: ***", "< Content-Type: application/json", "< X-RateLimit-Remaining-Tokens: 0"} <= set(lines)


def test_a_reply_that_is_cut_off_or_too_large_shows_what_came(origin, trace):
    def cut_off(request):
        request.handler.wfile.write(b'HTTP/1.1 200 OK\r\nServer: gate\r\nContent-Length: 500\r\n\r\n{"a":')

    origin["/short"] = cut_off
    origin["/big"] = Reply([1] * 5000, headers={"Server": "gate"})
    for path, cause in ("/big", "over the limit"), ("/short", "495 bytes"):
        shown = trace(feed("it", origin.url + path, 'max_body = "1KiB"')).stderr
        assert {"< HTTP 200", "< Server: gate"} <= set(shown.splitlines())
        assert re.search(rf"^\* .*{cause}.*first byte at \d+ ms", shown, re.M)
    assert '| {"a":' in shown


@pytest.mark.parametrize(
    ("charset", "text"), [("iso-8859-1", "Accès refusé"), ("Shift_JIS", "アクセス拒否"), ("utf-16", "Accès refusé")]
)
def test_the_body_is_read_in_its_charset(origin, trace, charset, text):
    # Long enough to be cut, and in Shift_JIS within a character.
    body = f"{text}\n{text * 5000}".encode(charset)
    origin["/"] = Reply(body, 403, {"Content-Type": f"text/plain; charset={charset}"})
    origin["/bare"] = Reply(body, 403)
    for config in feed("it", origin.url), feed("it", origin.url + "/bare", f'charset = "{charset}"'):
        assert f"| {text}" in trace(config).stderr.splitlines()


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
