"""Pages, CSV and text, from a server and from a command."""

import json
import re

from harness import ROOT, Reply, feed, pollerd

JOBS = '<meta charset="windows-1252"><div class=job><h2>Caf\xe9 cook</h2><a href="1">more</a></div>'
CARDS = ('css = ".job"', 'fields = { title = "h2", url = "a@href" }')


def test_a_page_is_followed_through_a_redirect_and_a_sign_in_page(origin, start):
    origin["/old"] = Reply(status=302, headers={"Location": "/jobs/?session=private"})
    origin["/jobs/"] = JOBS.encode("cp1252")
    daemon = start(feed("jobs", origin.url + "/old", *CARDS, provider="html"))
    assert daemon.settled("jobs")["data"] == [{"title": "Café cook", "url": origin.url + "/jobs/1"}]

    origin["/jobs/"] = "<form><input type=password></form>"
    assert "a sign-in page" in daemon.refresh("jobs")["error"]["message"]
    origin["/jobs/"] = ('<div class=job><h2>Pilot</h2><a href="2">more</a></div>' + JOBS).encode("cp1252")
    daemon.refresh("jobs")
    _, changed = daemon.events()
    assert [(change["op"], change["new"]["title"]) for change in changed["changes"]] == [("added", "Pilot")]


def test_a_price_list_saved_another_way_is_no_change(origin, start):
    origin["/list"] = "sku,price\na,3\nb,4\n"
    daemon = start(feed("list", origin.url + "/list", 'lists = [{ path = "$", key = "sku" }]', provider="csv"))
    daemon.settled("list")
    for price in (4, 5):
        origin["/list"] = f"Prices\t\r\n\r\nprice\tsku\r\n{price}\tb\r\n3\ta\r\n".encode("utf-16")
        daemon.refresh("list")
    _, changed = daemon.events()
    assert [(change["path"], change["new"]) for change in changed["changes"]] == [("/sku=b/price", "5")]


def test_the_price_example(origin, start):
    def page(price):
        offer = f'{{"price": "{price}", "priceCurrency": "EUR", "availability": "InStock"}}'
        return (
            f'<script type="application/ld+json">{{"@type": "Product", "name": "Kettle", "offers": {offer}}}</script>'
        )

    origin["/kettle"], origin["/prices.csv"] = page("49,90"), "sku;price\na;100\nb;100\n"
    example = (ROOT / "config/examples/price-watch.toml").read_text()
    daemon = start(re.sub(r"https://[\w.]+", origin.url, example))
    assert daemon.settled("kettle")["headline"] == "49.9 EUR, in stock, Kettle"
    daemon.settled("supplier")
    origin["/kettle"], origin["/prices.csv"] = page("39,90"), "sku;price\na;101\nb;103\n"
    daemon.refresh("kettle")
    daemon.refresh("supplier")
    _, alert, prices = daemon.events(after=2)
    assert alert["summary"] == "kettle: Kettle is down to 39.9 EUR"
    assert [change["path"] for change in prices["changes"]] == ["/sku=b/price"]


def test_the_example_for_this_machine():
    accounts = pollerd("try", "accounts", "--config", ROOT / "config/examples/this-machine.toml")
    assert "root" in [row["column_1"] for row in json.loads(accounts.stdout)]


def test_a_command_that_prints_nothing_has_no_lines(start):
    daemon = start('[feeds.it]\nprovider = "text"\ncommand = ["find", ".", "-name", "*.lock-file"]\nevery = "1h"')
    assert daemon.settled("it")["data"] == []
    (daemon.folder / "a.lock-file").touch()
    assert daemon.refresh("it")["data"] == ["./a.lock-file"]
