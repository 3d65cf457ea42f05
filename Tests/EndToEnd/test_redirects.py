"""What a request keeps, gains and loses on its way through redirects and pages."""

import pytest
from harness import Handler, Reply, feed

PAGES = 'pages = { next = "link" }'


def redirect(location, status=302, cookie=None):
    return Reply(status=status, headers={"Location": location} | ({"Set-Cookie": cookie} if cookie else {}))


def cookies(origin, path):
    """The Cookie headers of each request for the path."""
    return [request.headers.get_all("Cookie", []) for request in origin.seen(path)]


def test_a_cookie_lasts_for_its_own_poll_only(origin, start):
    origin["/"] = redirect("/data", cookie="ok=1")
    origin["/data"] = origin["/other"] = Reply([1], headers={"Set-Cookie": "late=1"})
    daemon = start(feed("f", origin.url) + feed("other", f"{origin.url}/other"))
    for name in ["f", "other"]:
        daemon.settled(name)
    for name in ["f", "other"]:
        daemon.refresh(name)
    assert cookies(origin, "/") == cookies(origin, "/other") == [[], []]
    assert cookies(origin, "/data") == [["ok=1"], ["ok=1"]]


@pytest.mark.parametrize("attribute", ["Path=/elsewhere", "Domain=example.org", "Max-Age=0"])
def test_a_cookie_goes_only_where_it_is_meant_to(origin, start, attribute):
    origin["/"] = redirect("/data", cookie=f"ok=1; {attribute}")
    origin["/data"] = [1]
    start(feed("f", origin.url)).settled("f")
    assert cookies(origin, "/data") == [[]]


@pytest.mark.parametrize(
    ("attributes", "sent"), [("Domain=feeds.test", ["ok=1"]), ("Domain=feeds.test; Secure", []), ("Path=/", [])]
)
def test_a_cookie_reaches_a_sibling_host_by_the_usual_rules(origin, start, attributes, sent):
    """The origin acts as a proxy, which gives it names. To libcurl, a loopback address is as secure as https."""
    origin["/"] = redirect("http://www.feeds.test/data", cookie=f"ok=1; {attributes}")
    origin["/data"] = [1]
    start(feed("f", "http://gate.feeds.test/", f'proxy = "{origin.url}"')).settled("f")
    assert cookies(origin, "/data") == [sent]


def test_cookies_join_the_configured_one_on_its_origin_only(origin, other_origin, start):
    origin["/"] = redirect(other_origin.url.replace("127.0.0.1", "localhost"), cookie="ok=1")
    other_origin["/"] = redirect(f"{origin.url}/data", cookie="theirs=1")
    origin["/data"] = [1]
    start(feed("f", origin.url, 'headers = { Cookie = "mine=1" }')).settled("f")
    assert cookies(other_origin, "/") == [[]]
    assert cookies(origin, "/data") == [["ok=1; mine=1"]]


def test_later_pages_get_the_cookies_and_the_user(origin, other_origin, start):
    origin["/"] = redirect(f"{origin.url}/1", cookie="ok=1")
    origin["/1"] = Reply([1], headers={"Link": f'<{origin.url}/2>; rel="next"'})
    origin["/2"] = Reply([2], headers={"Link": f'<{origin.url}/3>; rel="next"'})
    origin["/3"] = redirect(other_origin.url)
    other_origin["/"] = [3]
    assert start(feed("f", origin.url.replace("//", "//me:p%40ss@"), PAGES)).settled("f")["data"] == [1, 2, 3]
    assert cookies(origin, "/2") == [["ok=1"]]
    assert {request.headers["Authorization"] for request in origin.requests} == {"Basic bWU6cEBzcw=="}
    assert "Authorization" not in other_origin.requests[0].headers


@pytest.mark.parametrize(
    ("method", "status", "becomes"),
    [("POST", 301, "GET"), ("POST", 302, "GET"), ("POST", 307, "POST"), ("PUT", 302, "PUT"), ("PUT", 303, "GET")],
)
def test_which_redirects_make_a_get(origin, start, monkeypatch, method, status, becomes):
    monkeypatch.setattr(Handler, "do_PUT", Handler.do_GET, raising=False)
    origin["/"] = redirect("/data", status)
    origin["/data"] = [1]
    start(feed("f", origin.url, f'method = "{method}"', "body = '{}'")).settled("f")
    [request] = origin.seen("/data")
    assert request.method == becomes
    assert (request.body, request.headers["Content-Type"]) == (
        (b"", None) if becomes == "GET" else (b"{}", "application/json")
    )


def test_a_body_that_would_be_kept_does_not_leave_its_origin(origin, other_origin, start):
    origin["/"] = redirect(other_origin.url, 307)
    assert start(feed("f", origin.url, 'method = "POST"', "body = '{}'")).settled("f")["error"]["kind"] == "limit"
    assert not other_origin.requests
