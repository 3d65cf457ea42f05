import base64
import itertools
import json
import ssl
import subprocess

import pytest
from harness import Origin, Reply, feed, pollerd

SECRET = "hunter2-9f8e7d6c5b"
WEATHER = ["latitude = 1", "longitude = 2", f'api_key = "{SECRET}"']


def assert_nowhere(secret, daemon):
    told = json.dumps([daemon.get(route) for route in ("/v1/feeds", "/v1/events", "/v1/status")])
    assert secret not in told
    assert daemon.stop() == 0
    for file in [daemon.stdout, daemon.stderr, *daemon.state.iterdir()]:
        assert secret.encode() not in file.read_bytes(), file


def test_secrets_come_from_credentials_files_and_the_environment(origin, start, tmp_path):
    (tmp_path / "one").write_text("first-secret\n")
    (tmp_path / "two").write_text("second-secret\r\n")
    origin["/"] = {}
    lines = [
        'auth = { bearer = { credential = "one" } }',
        f'headers = {{ X-Key = {{ file = "{tmp_path}/two" }} }}',
        'query = { key = { env = "THREE" } }',
    ]
    daemon = start(feed("it", origin.url, *lines), {"CREDENTIALS_DIRECTORY": str(tmp_path), "THREE": "third&secret"})
    daemon.settled("it")
    [request] = origin.requests
    sent = request.headers["Authorization"], request.headers["X-Key"], request.query["key"]
    assert sent == ("Bearer first-secret", "second-secret", "third&secret")
    assert_nowhere("secret", daemon)


@pytest.mark.parametrize(
    "line", [f'api_key = "{SECRET}"', f'query = {{ q = "{SECRET}" }}', f'headers = {{ X-Auth = "Token {SECRET}" }}']
)
def test_a_secret_that_the_server_echoes_is_masked(origin, start, line):
    origin["/"] = Reply({"error": True, "reason": f"no such key {SECRET}, sorry"}, 400)
    daemon = start(feed("it", origin.url, "latitude = 1", "longitude = 2", line, provider="open-meteo"))
    assert daemon.settled("it")["error"]["message"] == "no such key ***, sorry"
    assert_nowhere(SECRET, daemon)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("body", json.dumps({"params": [{"password": SECRET}]})),
        ("body", json.dumps({"variables": json.dumps({"password": SECRET})})),
        ("body", json.dumps({"query": f'{{ login(password: "{SECRET}") }}'})),
        ("body", f"<login><password> {SECRET} </password></login>"),
        ("body", f"<?xml version='1.0'?><login password='{SECRET}'/>"),
        ("body", f"user=me&password={SECRET.replace('-', '%2d')}"),
        ("body", f"request=%7B%22password%22%3A%22{SECRET}%22%7D"),
        ("body", f"--cut\r\nContent-Disposition: form-data; name=password\r\n\r\n{SECRET}\r\n--cut--"),
        ("headers.Cookie", f"lang=en; session={SECRET}; theme=dark"),
        ("headers.Cookie", f'session="{SECRET}"'),
        ("headers.Authorization", "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode()),
    ],
)
def test_a_secret_inside_a_larger_value_is_masked(origin, start, key, value):
    origin["/"] = Reply({"message": f"the password {SECRET} is wrong"}, 401)
    daemon = start(feed("it", origin.url, f"{key} = {json.dumps(value)}"))
    assert daemon.settled("it")["error"]["message"].endswith("the password *** is wrong")
    assert_nowhere(SECRET, daemon)


@pytest.mark.parametrize("login", [f"me:{SECRET}", SECRET, f"me:{SECRET}%3A%40"])
@pytest.mark.parametrize("header", ["Authorization", "Proxy-Authorization"])
def test_a_urls_login_is_masked_as_it_was_sent(origin, start, login, header):
    origin["/"] = lambda request: Reply({"message": f"{request.headers[header]} is {SECRET}."}, 401)
    url = origin.url.replace("://", f"://{login}@")
    config = feed("it", url) if header == "Authorization" else feed("it", origin.url, f'proxy = "{url}"')
    assert start(config).settled("it")["error"]["message"].endswith("Basic *** is ***.")


def test_a_webhooks_path_is_not_printed(tmp_path):
    config = tmp_path / "pollerd.toml"
    config.write_text(f'[sinks.hook]\ntype = "webhook"\nurl = "http://127.0.0.1:9/services/{SECRET}?key={SECRET}"\n')
    assert 'url = "http://127.0.0.1:9/…"\n' in pollerd("check", "--print", "--config", config).stdout


def test_nothing_private_follows_a_redirect_to_another_origin(origin, other_origin, start):
    origin["/"] = lambda request: Reply(status=307, headers={"Location": f"/moved{request.handler.path[1:]}"})
    origin["/moved"] = lambda request: Reply(status=301, headers={"Location": other_origin.url + request.handler.path})
    other_origin["/moved"] = {"main": {"temp": 4}, "weather": [{"id": 800}]}
    lines = [*WEATHER, 'headers = { X-Mine = "x" }', 'auth = { user = "me", password = "pw" }']
    assert start(feed("it", origin.url, *lines, provider="openweather")).settled("it")["state"] == "ok"
    [same], [other] = origin.seen("/moved"), other_origin.requests
    assert same.headers["Authorization"] == "Basic " + base64.b64encode(b"me:pw").decode()
    assert (same.headers["X-Mine"], same.query["appid"]) == ("x", SECRET)
    assert (other.headers["Authorization"], other.headers["X-Mine"], other.query.get("appid")) == (None, None, None)
    assert other.query["lat"] == "1"


def test_nothing_private_follows_a_next_page_link_to_another_origin(origin, other_origin, start):
    origin["/"] = {"rows": [1], "next": f"{other_origin.url}/?page=2&token={SECRET}"}
    other_origin["/"] = {"rows": [2], "next": f"{origin.url}/last"}
    origin["/last"] = {"rows": [3], "next": None}
    lines = ['select = "rows"', 'pages = { next = "next" }', f'auth = {{ bearer = "{SECRET}" }}']
    assert start(feed("it", origin.url, *lines)).settled("it")["data"] == [1, 2, 3]
    [other] = other_origin.requests
    assert (other.query, other.headers["Authorization"]) == ({"page": "2"}, None)
    assert origin.seen("/last")[0].headers["Authorization"] == f"Bearer {SECRET}"


@pytest.mark.parametrize("location", ["{other}/{secret}/x", "file:///etc/hostname"])
def test_a_redirect_that_cannot_be_made_safe_is_not_followed(origin, other_origin, start, location):
    origin["/"] = Reply(status=302, headers={"Location": location.format(other=other_origin.url, secret=SECRET)})
    daemon = start(feed("it", origin.url, f'auth = {{ bearer = "{SECRET}" }}'))
    assert daemon.settled("it")["error"]["kind"] == "limit"
    assert other_origin.requests == []


def test_an_oauth_token_is_reused_and_renewed_once_on_401(origin, start):
    serial, valid = itertools.count(1), {"Bearer token-number-1"}
    origin["/token"] = lambda _: {"access_token": f"token-number-{next(serial)}", "expires_in": 3600}
    origin["/"] = lambda request: {"v": 1} if request.headers["Authorization"] in valid else Reply(status=401)
    client = f'token_url = "{origin.url}/token", client_id = "me", client_secret = "{SECRET}", scopes = ["a", "b"]'
    daemon = start(feed("it", origin.url, f"auth = {{ {client} }}"))
    daemon.settled("it"), daemon.refresh("it")
    [grant] = origin.seen("/token")
    assert grant.body == b"grant_type=client_credentials&scope=a%20b"
    assert grant.headers["Authorization"] == "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode()
    valid = {"Bearer token-number-2"}
    assert daemon.refresh("it")["state"] == "ok"
    valid = set()
    assert daemon.refresh("it")["error"]["status"] == 401
    assert len(origin.seen("/token")) == 3
    assert_nowhere("token-number", daemon)


@pytest.mark.parametrize("source", ["config", "environment"])
def test_a_proxy_is_used(origin, other_origin, start, source):
    other_origin["/data"] = {"via": "proxy"}
    lines, env = (
        ([f'proxy = "{other_origin.url}"'], {}) if source == "config" else ([], {"http_proxy": other_origin.url})
    )
    assert start(feed("it", f"{origin.url}/data", *lines), env).settled("it")["data"] == {"via": "proxy"}
    assert origin.requests == []


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pki")
    signed = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE"
    for name, extra in {"ca": "", "server": f"{signed} -addext subjectAltName=IP:127.0.0.1", "client": signed}.items():
        command = f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name}"
        command += f" -keyout {name}.key -out {name}.pem {extra}"
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder


def tls_origin(pki, clients):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=pki / "ca.pem")
    context.load_cert_chain(pki / "server.pem", pki / "server.key")
    context.verify_mode = clients
    return Origin(context)


def test_certificates_are_always_verified(pki, start):
    with tls_origin(pki, ssl.CERT_NONE) as server:
        server["/"] = {"v": 1}
        trust = f'tls = {{ ca = "{pki}/ca.pem" }}'
        misnamed = server.url.replace("127.0.0.1", "localhost")
        daemon = start(
            feed("trusted", server.url, trust) + feed("unknown", server.url) + feed("misnamed", misnamed, trust)
        )
        assert daemon.settled("trusted")["data"] == {"v": 1}
        # Refreshed, so that the trusted feed's connection is there to be wrongly reused.
        assert [daemon.refresh(name)["error"]["kind"] for name in ("unknown", "misnamed")] == ["tls", "tls"]


def test_a_client_certificate_goes_to_its_own_origin_only(pki, start):
    with tls_origin(pki, ssl.CERT_REQUIRED) as ours, tls_origin(pki, ssl.CERT_OPTIONAL) as theirs:
        ours["/"] = Reply(status=302, headers={"Location": theirs.url})
        theirs["/"] = lambda request: {"certificate": request.handler.connection.getpeercert()}
        files = f'tls = {{ ca = "{pki}/ca.pem", cert = "{pki}/client.pem", key = "{pki}/client.key" }}'
        assert start(feed("it", ours.url, files)).settled("it")["data"] == {"certificate": None}


def test_feed_text_reaches_the_log_as_one_plain_line(origin, prepare):
    origin["/"] = {"v": "calm"}
    daemon = prepare(feed("it", origin.url))
    daemon.log = "text"
    daemon.start().settled("it")
    origin["/"] = {"v": "\x1b[2J\x9b\nPRIORITY=0\u202e"}
    daemon.refresh("it")
    daemon.stop()
    lines = daemon.stdout.read_text().split("\n")
    assert len(lines) == 3
    assert "PRIORITY=0" in lines[1] and lines[1].isprintable()
