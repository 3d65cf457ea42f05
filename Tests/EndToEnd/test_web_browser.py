"""`pollerd web` in a real browser."""

import contextlib
import html
import shutil
import urllib.parse

import pytest
import showcase
from harness import Reply, eventually, feed
from showcase import Site

webdriver = pytest.importorskip("selenium.webdriver")
ActionChains, Keys = webdriver.ActionChains, webdriver.Keys

FEEDS = ["oslo", "euro", "songs", "news", "status", "boston", "shop"]
PAGES = ["/", "/events", "/events/1", "/feeds/status/diff", *(f"/feeds/{name}" for name in FEEDS)]
MARKUP = """'"></title></svg><img class=planted src=x onerror=window.planted=1><script>window.planted=1</script>"""


@pytest.fixture(scope="module")
def chromium():
    if not shutil.which("chromedriver"):
        pytest.skip("chromium-driver is not installed")
    from browser import Browser

    with Browser() as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    chromium.emulate()
    chromium.complaints()
    yield chromium
    chromium.get("about:blank")


@pytest.fixture
def daemon(origin, start):
    daemon = start(showcase.config(origin))
    showcase.live_through(origin, daemon, steps=5)
    return daemon


@pytest.fixture
def site(daemon):
    with contextlib.closing(Site(daemon)) as site:
        yield site


def test_each_kind_of_feed_is_shown_in_its_own_way(browser, site):
    browser.get(site.url)
    frost, failure = browser.each(".notice")
    assert "frost" in frost and "oslo" in frost and "HTTP 403" in failure
    assert browser.title.startswith("(2) ")
    assert "°C" in browser.each("#feed-oslo .big")[0] and len(browser.each("#feed-oslo .strip li")) == 5
    assert browser.each("#feed-euro .quotes b") == ["USD", "GBP", "JPY"]
    assert "Partly degraded service" in browser.each("#feed-status")[0]
    assert "Open-Meteo" in browser.each("footer")[0]

    browser.get(site.url + "/feeds/oslo")
    assert len(browser.each(".hours li")) == 8 and len(browser.each(".week li")) >= 6
    browser.get(site.url + "/feeds/euro")
    assert "USD per EUR" in browser.each("figcaption")[0]
    assert browser.each(".level-label", "textContent") == ["level 1.17"]
    assert "USD" in browser.each("circle title", "textContent")[0]
    browser.get(site.url + "/feeds/songs")
    assert browser.each(".move") == ["▲ 2", "▼ 1", "new", "▼ 2", "▼ 1", "▼ 1"]
    eventually(lambda: browser.each(".chart img", "naturalWidth") == [32] * 6)
    browser.get(site.url + "/feeds/status")
    assert browser.each("del") == ["operational", "a cache", "two hours."]
    assert browser.each("ins") == ["degraded", "the main database", "hour."]


def test_every_page_fits_a_phone_in_light_and_dark_and_needs_no_other_host(browser, site):
    backgrounds = set()
    for scheme in "light", "dark":
        browser.emulate(width=360, scheme=scheme)
        for page in PAGES:
            browser.get(site.url + page)
            assert browser.value("document.documentElement.scrollWidth") <= 360, page
            loaded = browser.value("performance.getEntriesByType('resource').map(entry => entry.name)")
            assert all(address.startswith(site.url) for address in loaded)
        backgrounds.add(browser.value("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
    assert browser.complaints() == []


def test_it_works_by_keyboard(browser, site):
    def press(*keys):
        ActionChains(browser).send_keys(*keys).perform()

    browser.get(site.url)
    press("/", "song", Keys.ENTER)
    eventually(lambda: browser.each(".card h2") == ["songs"])
    for _ in range(30):
        press(Keys.TAB)
        if browser.value("document.activeElement.matches('.card h2 a')"):
            break
    assert browser.value("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    press(Keys.ENTER)
    eventually(lambda: browser.each("h1") == ["songs"])


def test_a_page_updates_in_place_and_outlasts_the_daemon(browser, site, origin, daemon):
    def publish(note):
        origin["/status"] = showcase.status_page("operational", note)
        daemon.refresh("status")
        eventually(lambda: note in browser.each("td"))

    browser.get(site.url + "/feeds/status")
    ActionChains(browser).send_keys("/", "half typed").perform()
    publish("Mended")
    assert browser.value("document.activeElement.value") == "half typed"

    daemon.kill()
    eventually(lambda: "daemon does not answer" in browser.each("#outage")[0])
    assert "Mended" in browser.each("td")
    daemon.start()
    publish("Still mended")
    assert browser.each("#outage", "hidden") == [True]
    assert browser.value("document.activeElement.value") == "half typed"


def test_news_is_pushed_to_open_pages(browser, site, origin, daemon):
    browser.get(site.url + "/nothing")
    browser.execute_script("window.heard = 0; new EventSource('/live').onmessage = () => window.heard++")
    origin["/shop"] = {}
    daemon.refresh("shop")
    eventually(lambda: browser.value("window.heard"))


def test_text_from_a_feed_stays_text_and_only_web_addresses_are_links(browser, origin, start):
    def script(version):
        text = f"{MARKUP}{version}"
        links = [
            "javascript:window.planted=1",
            " JavaScript:x",
            "data:text/html,x",
            "//a.example",
            "https://a.example/'x",
        ]
        origin["/plain"] = {MARKUP: version, "text": text, "rows": [{"name": text, MARKUP: link} for link in links]}
        song = {"id": MARKUP, "title": text, "artist": {"name": text}, "link": links[0], "cover": origin.url + "/cover"}
        origin["/chart"] = {"data": [song]}
        members = "".join(f"<{name}>{html.escape(text)}</{name}>" for name in ("guid", "title", "description"))
        origin["/news"] = f"<rss><channel><item>{members}<link>{links[0]}</link></item></channel></rss>"

    script(1)
    origin["/cover"] = Reply("<svg onload='window.planted=1'/>", headers={"Content-Type": "image/svg+xml"})
    origin["/broken"] = Reply({"error": True, "reason": MARKUP}, 400)
    daemon = start(
        feed("plain", origin.url + "/plain")
        + feed("chart", origin.url + "/chart", provider="deezer")
        + feed("news", origin.url + "/news", provider="rss")
        + feed("broken", origin.url + "/broken", "latitude = 1", "longitude = 2", provider="open-meteo")
    )
    names = ["plain", "chart", "news", "broken"]
    for name in names:
        daemon.settled(name)
    script(2)
    for name in names[:3]:
        daemon.refresh(name)

    pages = ["/", "/events", "/feeds/plain/diff", "/?q=" + urllib.parse.quote(MARKUP)]
    pages += [f"/feeds/{name}" for name in names] + [f"/events/{event['id']}" for event in daemon.events()]
    outside, literal = set(), 0
    with contextlib.closing(Site(daemon)) as site:
        for page in pages:
            browser.get(site.url + page)
            assert browser.value("window.planted") is None and browser.each(".planted, main script") == [], page
            outside |= {link for link in browser.each("a", "href") if not link.startswith(site.url)}
            literal += MARKUP in browser.each("main", "textContent")[0]
        assert "onload" not in site.ask("/feeds/chart/cover?id=" + urllib.parse.quote(MARKUP)).text
        # Markup that got through would be stopped by the policy, and so would show here.
        assert browser.complaints() == []
    assert outside == {"https://a.example/'x", origin.url + "/cover"}
    assert literal >= 8
