"""`pollerd web`, as any HTTP client sees it."""

import contextlib
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from harness import counting, feed
from showcase import Site

ATOM = "{http://www.w3.org/2005/Atom}"


@pytest.fixture
def daemon(origin, start):
    origin["/"] = counting()
    daemon = start(feed("tide", origin.url))
    daemon.settled("tide")
    return daemon


@pytest.fixture
def site(daemon):
    with contextlib.closing(Site(daemon, "--host", "Feeds.example")) as site:
        yield site


def test_it_answers_only_to_its_own_names(site):
    for host in f"127.0.0.1:{site.port}", "localhost:8080", "[::1]", "feeds.example", "FEEDS.example:443":
        assert site.ask("/", headers={"Host": host}).status == 200, host
    for host in "other.example", "localhost.other.example", "192.0.2.1", "a@localhost", "localhost:x", "":
        for path in "/", "/live", "/events.atom", "/site.js":
            response = site.ask(path, headers={"Host": host})
            assert (response.status, "tide" in response.text) == (421, False), host


def test_it_only_reads(site, origin):
    for method in "POST", "PUT", "DELETE":
        assert site.ask("/feeds/tide", method).status == 405
    for path in "/v1/status", "/feeds/tide/refresh", "/feeds/tide%2Fmarks":
        assert site.ask(path).status == 404
    assert site.ask("/", "HEAD").status == 200
    assert len(origin.requests) == 1


def test_every_answer_has_the_policy(site):
    for path in "/", "/feeds/tide", "/events.atom", "/icon.svg", "/feeds/tide/cover?id=1", "/nothing":
        response = site.ask(path)
        policy = response.getheader("Content-Security-Policy")
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy and "*" not in policy
        assert response.getheader("X-Content-Type-Options") == "nosniff"


def test_odd_addresses_get_a_page_that_says_what_is_wrong(site):
    for path, status, words in [
        ("/feeds/tid", 404, "Did you mean &quot;tide&quot;"),
        ("/events/99", 404, "no event 99"),
        ("/events/-9223372036854775808", 404, "no event"),
        ("/events?type=odd", 400, "no event type"),
        ("/feeds/tide/diff?since=soon", 400, "is not a time"),
        ("/feeds/tide?path=a[*]", 400, "must name one value"),
        ("/feeds/tide?path=/nothing&range=odd&page=-1", 200, "not a number"),
        ("/?page=2147483647", 200, "feed-tide"),
        ("/?q=%FF%00<", 200, "Feeds"),
        ("/events?before=-9223372036854775808", 200, "No events"),
    ]:
        response = site.ask(path)
        assert (response.status, words in response.text) == (status, True), path


def test_bad_usage_and_a_taken_port_are_explained(daemon, site):
    for arguments, status, words in [
        (["--listen", "9773"], 2, "numeric address and a port"),
        (["--listen", "feeds.example:80"], 2, "numeric address and a port"),
        (["--host", "http://feeds.example"], 2, "not a name alone"),
        (["--listen", f"127.0.0.1:{site.port}"], 1, "cannot listen"),
    ]:
        result = daemon.cli("web", *arguments)
        assert (result.returncode, words in result.stderr) == (status, True), result.stderr


def following(site, path, pattern, link):
    """All that `pattern` finds on a page and on those that `link` leads to."""
    found = []
    while path:
        text = site.ask(path).text
        found += re.findall(pattern, text)
        onward = re.search(f"href='([^']*)'>{link}", text)
        path = onward and onward[1].replace("&amp;", "&")
    return found


def test_feeds_items_and_events_are_paged_and_none_is_missed(origin, daemon, site):
    origin["/long"] = [{"name": f"row-{number}"} for number in range(120)]
    names = [f"f{number:02}" for number in range(60)]
    daemon.reload(feed("tide", origin.url) + "".join(feed(name, origin.url + "/long") for name in names))
    for name in names:
        daemon.settled(name)
        # Dense stretches of the log, and empty ones.
        if name in ("f00", "f59"):
            for _ in range(20):
                daemon.refresh("tide")
    assert sorted(following(site, "/", r'id="feed-(\w+)"', "Next")) == [*names, "tide"]
    assert following(site, "/?q=F5", r'id="feed-(\w+)"', "Next") == names[50:]
    assert following(site, "/feeds/f00", r"<td class='text'>row-(\d+)", "Next") == [str(n) for n in range(120)]
    events = daemon.events()[::-1]
    assert following(site, "/events", r'id="event-(\d+)"', "Older") == [str(event["id"]) for event in events]
    own = [str(event["id"]) for event in events if event["feed"] == "tide"]
    assert following(site, "/feeds/tide", r'id="event-(\d+)"', "Older") == own


def test_a_long_list_of_scalars_is_paged_and_searched(origin, daemon, site):
    hosts = [f"host-{number}" for number in range(120)]
    origin["/hosts"] = {"hosts": hosts, "tags": ["a", "b"]}
    daemon.reload(feed("it", origin.url + "/hosts"))
    daemon.settled("it")
    assert following(site, "/feeds/it", r"<td class='text'>([^<]*)", "Next") == hosts
    assert following(site, "/feeds/it?q=host-119", r"<td class='text'>([^<]*)", "Next") == ["host-119"]
    assert "<dd>a, b</dd>" in site.ask("/feeds/it").text


def test_a_number_in_a_table_links_to_its_plot(origin, daemon, site):
    origin["/pods"] = {"pods": [{"name": "a", "cpu": 1}, {"name": "b/c", "cpu": 2}], "rows": [{"v": 3}, {"v": 47}]}
    daemon.reload(feed("it", origin.url + "/pods"))
    daemon.settled("it")
    for search, value, path in ("b/c", 2, "/pods/name=b~1c/cpu"), ("47", 47, "/rows/1/v"):
        (link,) = re.findall(r"<td class='number'><a href='([^']*)'", site.ask(f"/feeds/it?q={search}").text)
        assert unquote(link).endswith(f"path={path}")
        assert f"last {value}, low {value}" in site.ask(link.replace("&amp;", "&")).text


def test_quiet_values_are_compared_if_nothing_else_differs(origin, daemon, site):
    daemon.reload(feed("it", origin.url, 'rules = [{ path = "v", quiet = true }]'))
    daemon.settled("it")
    assert "Nothing differs" in site.ask("/feeds/it/diff").text
    daemon.refresh("it")
    text = site.ask("/feeds/it/diff").text
    assert "<dt>v</dt><dd><del>" in text and "Only quiet values differ" in text


def test_a_flapping_alert_leaves_the_others_their_words(origin, daemon, site):
    origin["/flap"] = {"disk": 99, "v": 0}
    alerts = 'alerts = [{ name = "disk", when = "disk > 90", say = "at {disk}%" }, { name = "v", when = "v > 0" }]'
    daemon.reload(feed("it", origin.url + "/flap", alerts))
    daemon.settled("it")
    for number in range(1, 110):
        origin["/flap"] = {"disk": 99, "v": number % 2}
        daemon.refresh("it")
    for path in "/", "/feeds/it":
        assert "<span>at 99%</span><small><time" in site.ask(path).text


def test_atom_has_the_events_with_their_changes_as_text(origin, daemon, site):
    origin["/"] = {"v": "<b>&]]>\x00\uffff"}
    daemon.refresh("tide")
    response = site.ask("/events.atom?feed=tide")
    assert response.getheader("Content-Type").startswith("application/atom+xml")
    newest, oldest = ElementTree.fromstring(response.text).iter(ATOM + "entry")
    assert newest.find(ATOM + "id").text != oldest.find(ATOM + "id").text
    assert newest.find(ATOM + "link").get("href") == f"{site.url}/events/2"
    assert "~ v  0 → <b>&]]>\ufffd\n" in list(newest.find(ATOM + "content").itertext())
    assert list(ElementTree.fromstring(site.ask("/events.atom?type=alert").text).iter(ATOM + "entry")) == []


def test_it_can_start_before_the_daemon(prepare):
    daemon = prepare("")
    with contextlib.closing(Site(daemon)) as site:
        assert site.ask("/").status == 503
        daemon.start()
        assert "No feeds yet" in site.ask("/").text
