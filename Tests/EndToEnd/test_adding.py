"""`try URL`, `add` and `import`. A config that names a real service is only written here, with no daemon to run it."""

import json
import re
import stat
import tomllib

import pytest
from harness import ROOT, Reply, feed

NEWS = '<rss version="2.0"><channel><title>News</title><item><guid>1</guid><title>One</title></item></channel></rss>'
PAGE = "<!doctype html><html><head>{}</head><body><p>Open on Sundays</p></body></html>"
NAMES_FEED = '<link rel="alternate" type="application/rss+xml" href="../news.xml">'
OFFER = {"@type": "Product", "name": "Kettle", "offers": {"price": "19.90", "priceCurrency": "EUR"}}
TOKEN = "f3a9c1d07b5e4a2c9d18"


def run(daemon, *arguments, **options):
    return daemon.cli(*arguments, "--config", daemon.config, **options)


def written(daemon):
    return {path.name: path.read_text() for path in (daemon.folder / "pollerd.d").glob("*")}


def tables(daemon, file):
    return tomllib.loads(written(daemon)[file])["feeds"]


def opml(folder, outlines):
    path = folder / "My Feeds.opml"
    path.write_text(f"<opml><body>{outlines}</body></opml>")
    return path


@pytest.mark.parametrize(
    ("body", "provider"),
    [
        (NEWS, "rss"),
        ({"version": "https://jsonfeed.org/version/1.1", "title": "News", "items": []}, "rss"),
        ({"title": "Results", "items": [{"id": 1}]}, "json"),
        ("<metadata><note><![CDATA[<html>]]></note></metadata>", "xml"),
        ("<p>Open<br>on Sundays", "html"),
        (PAGE.format(""), "html"),
        (PAGE.format(f'{NAMES_FEED}<script type="application/ld+json">{json.dumps(OFFER)}</script>'), "product"),
        ('\ufeffsku;name;price\r\nA1;"Nuts; salted";2,50\r\n', "csv"),
        ("sku,price\nA1,2\n".encode("utf-16"), "csv"),
        ("Closed today, sorry.\nBack soon, we hope.\n", "text"),
        ("Hello, world\nGoodbye, moon\n", "text"),
        ("2026-01-01 10:00:00,120 up\n2026-01-01 10:00:01,340 down\n", "text"),
        ('{"a":1,"b":2}\n{"a":3,"b":4}\n', "text"),
    ],
)
def test_try_tells_the_provider_from_one_reply(origin, prepare, body, provider):
    origin["/it"] = Reply(body, headers={"Content-Type": "application/octet-stream"})
    nobody = prepare("")
    found = json.loads(nobody.cli("try", origin.url + "/it", "--json").stdout)
    assert tomllib.loads(found["table"]) == {"feeds": {"it": {"provider": provider, "url": origin.url + "/it"}}}
    assert found["data"]
    assert (len(origin.requests), written(nobody)) == (1, {})


def test_add_goes_from_a_url_to_events(origin, start):
    origin["/v2/stock.json"] = {"kettles": 3}
    daemon = start("")
    result = run(daemon, "add", origin.url + "/v2/stock.json")
    assert (result.returncode, result.stderr) == (0, "")
    assert '"kettles": 3' in result.stdout and "watching stock:" in result.stdout
    origin["/v2/stock.json"] = {"kettles": 2}
    daemon.refresh("stock")
    assert [event["type"] for event in daemon.events()] == ["initial", "changed"]

    before = written(daemon)
    assert "stock watches that already" in run(daemon, "add", origin.url + "/v2/stock.json").stderr
    assert written(daemon) == before


def test_a_csv_file_with_no_header_is_added_with_every_row_as_data(origin, start):
    origin["/levels.csv"] = "1,2.5\n2,3.5\n"
    daemon = start("")
    assert "set header_row" in run(daemon, "add", origin.url + "/levels.csv").stderr
    assert tables(daemon, "levels.toml")["levels"]["header_row"] == 0
    assert len(daemon.settled("levels")["data"]) == 2


def test_a_page_that_names_its_feed_gives_that(origin, prepare):
    origin["/blog/"] = PAGE.format(NAMES_FEED)
    nobody = prepare("")
    assert "which fails" in nobody.cli("try", origin.url + "/blog/").stderr
    origin["/news.xml"] = NEWS
    assert "--provider html" in run(nobody, "add", origin.url + "/blog/").stderr
    run(nobody, "add", origin.url + "/blog/", "--provider", "html")
    assert tables(nobody, "blog.toml") == {"blog": {"provider": "rss", "url": origin.url + "/news.xml"}}
    assert tables(nobody, "blog-2.toml") == {"blog-2": {"provider": "html", "url": origin.url + "/blog/"}}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply({"message": f"{TOKEN} is unknown"}, status=403), "HTTP 403: *** is unknown"),
        ('{"cut": [1, 2', "(parse)"),
        (NEWS[:-9].replace("<rss", '<?xml version="1.0"?><rss'), "(parse)"),
        ('<html><form><input type="password"></form></html>', "sign-in page"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "(parse)"),
    ],
)
def test_what_cannot_be_read_is_not_added(origin, prepare, reply, cause):
    origin["/it"] = reply
    nobody = prepare("")
    result = run(nobody, "add", f"{origin.url}/it?key={TOKEN}")
    assert (result.returncode, written(nobody)) == (1, {})
    assert cause in result.stderr and TOKEN not in result.stderr


@pytest.mark.parametrize("form", ["{0}/it?key={1}", "{0}/it?u={1}", "{0}/{1}/it", "http://me:{1}@{2}/it"])
def test_a_secret_in_the_url_goes_where_only_the_daemon_reads(origin, start, form):
    origin["/it"] = origin[f"/{TOKEN}/it"] = [1]
    daemon = start("")
    url = form.format(origin.url, TOKEN, origin.url.removeprefix("http://"))
    result = run(daemon, "add", url)
    assert daemon.settled("feed")["data"] == [1]
    assert [name for name, text in written(daemon).items() if TOKEN in text] == ["feed.url"]
    assert stat.S_IMODE((daemon.folder / "pollerd.d/feed.url").stat().st_mode) == 0o600
    tried = daemon.cli("try", url)
    assert TOKEN not in result.stdout + result.stderr + tried.stdout + tried.stderr


def test_add_overwrites_nothing(origin, prepare):
    origin["/it"] = [1]
    nobody = prepare(feed("mine", origin.url))
    (nobody.folder / "pollerd.d").mkdir()
    (nobody.folder / "pollerd.d/it.toml").write_text("# notes")
    for name, status in [("it", 1), ("mine", 1), ("../it", 2), (".it", 2)]:
        assert run(nobody, "add", origin.url + "/it", "--name", name).returncode == status
    assert written(nobody) == {"it.toml": "# notes"}
    assert run(nobody, "add", origin.url + "/it", "--name", "it.v2").returncode == 0
    assert list(tables(nobody, "it.v2.toml")) == ["it.v2"]


def test_weather_and_rates_need_no_config_and_no_daemon(prepare):
    nobody = prepare("")
    nobody.config = nobody.folder / "new/pollerd.toml"
    for words in [("weather", "São", 'Paulo, "BR"'), ("rates", "usd", "JPY")]:
        result = run(nobody, "add", *words)
        assert result.returncode == 0 and "no daemon is running" in result.stderr
    feeds = tomllib.loads(run(nobody, "check", "--print").stdout)["feeds"]
    assert feeds["sao-paulo"]["place"] == 'São Paulo, "BR"'
    assert (feeds["usd-jpy"]["base"], feeds["usd-jpy"]["symbols"]) == ("USD", ["JPY"])
    for words in [("weather",), ("rates", "USD"), ("rates", "dollar", "yen"), ("wether",)]:
        assert run(nobody, "add", *words).returncode == 2


def test_a_table_that_is_not_valid_is_taken_out_again(prepare):
    nobody = prepare("")
    result = run(nobody, "add", "weather", "Ly\u200bon")
    assert (result.returncode, written(nobody)) == (78, {})


def test_add_says_when_the_daemon_reads_another_config(origin, prepare, start):
    origin["/it"] = [1]
    result = start("").cli("add", origin.url + "/it", "--config", prepare("").config)
    assert "does not read" in result.stderr


def test_the_example_is_imported_once(origin, start):
    example = (ROOT / "config/examples/subscriptions.opml").read_text()
    example = re.sub(r'xmlUrl="https://[^/]*', f'xmlUrl="{origin.url}', example)
    assert "https:" not in example
    example = example.replace('xkcd" xmlUrl="' + origin.url, 'xkcd" xmlUrl="' + origin.url + "/xkcd")
    for path in re.findall(f'{origin.url}([^"]*)', example):
        origin[path] = NEWS
    daemon = start("")
    assert "wrote 4 feeds" in run(daemon, "import", "-", input=example).stdout
    for name in ["debian-security", "swift-org", "curl-releases", "xkcd"]:
        assert daemon.settled(name)["state"] == "ok"

    before = written(daemon)
    assert "nothing is new" in run(daemon, "import", "-", input=example).stdout
    longer = example.replace("</body>", f'<outline text="xkcd" xmlUrl="{origin.url}/what-if"/></body>')
    assert "wrote 1 feed " in run(daemon, "import", "-", input=longer).stdout
    assert written(daemon).items() > before.items()
    assert list(tables(daemon, "subscriptions-2.toml")) == ["xkcd-2"]


def test_titles_and_addresses_stay_text(origin, prepare):
    nobody = prepare("")
    outlines = f"""
        <outline text='a"]&#10;[sinks.x]&#13;type="exec"&#127;&#x2028;' xmlUrl='{origin.url}/a"b\\c'/>
        <outline text="Новости" xmlurl="feed://news.example.test/rss?a=1&b=2"/>
        <outline text="{origin.url}/?token={TOKEN}" xmlUrl="{origin.url}/?token={TOKEN}"/>
        <outline text="Local" xmlUrl="file:///etc/passwd"/>"""
    result = run(nobody, "import", opml(nobody.folder, outlines))
    assert result.returncode == 0 and "Local is left out" in result.stderr
    assert tomllib.loads(written(nobody)["my-feeds.toml"]) == {
        "feeds": {
            "a-sinks-x-type-exec": {"provider": "rss", "url": origin.url + '/a"b\\c'},
            "news": {"provider": "rss", "url": "http://news.example.test/rss?a=1&b=2"},
            "feed": {"provider": "rss", "url": {"file": "feed.url"}},
        }
    }
    assert TOKEN not in written(nobody)["my-feeds.toml"]
    assert "nothing is new" in run(nobody, "import", nobody.folder / "My Feeds.opml").stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (NEWS, "its root is <rss>"),
        ("<opml><body>", "not OPML"),
        ("<opml/>", "no subscriptions"),
        ('<opml><body>\n<outline text="a"/>\n<outline text="The "best" blog"/>\n</body></opml>', "line 3"),
    ],
)
def test_what_is_no_opml_is_refused(prepare, text, cause):
    nobody = prepare("")
    result = run(nobody, "import", "-", input=text)
    assert (result.returncode, written(nobody)) == (1, {})
    assert cause in result.stderr
