"""What a poll of a web page or a CSV file costs, and what one past a limit does."""

import contextlib
import statistics
from collections.abc import Callable

from aging import feed
from origins import Nginx, ScriptedOrigin
from report import row, table
from rig import pollerd

SAMPLES = 7
PRICE = 'css = ".price"'
FIELDS = 'css = "div.offer"\nfields = { name = "h2", price = ".price", url = "a@href" }'


def list_page(size: int, edit: int) -> str:
    def offer(n: int) -> str:
        return (
            f'<div class="offer card"><h2>Offer {n}</h2><p>What offer {n} holds, in <b>a few</b> plain words.</p>'
            f'<span class="price">{n + edit * (n == 7)}.90</span> <a href="/offers/{n}">More</a></div>\n'
        )

    offers = "".join(offer(n) for n in range(size // len(offer(1000))))
    return f"<!doctype html><title>Offers</title><main>{offers}</main>"


def shop_page(size: int, edit: int) -> str:
    """As real ones are, it is mostly scripts and attributes, with an element for each 170 bytes or so."""
    link = '<li class="menu-item menu-item--wide" data-track="nav|top"><a href="/c/{0}?from=menu">Aisle {0}</a></li>'
    script = "<script>window.state=[" + '{"sku":1234,"tags":["a","b"],"fits":true},' * 9 + "]</script>"
    filler = "".join(link.format(n) + script for n in range(size // len(link + script)))
    return f'<!doctype html><title>Kettle</title><ul>{filler}</ul><h1>Kettle</h1><b class="price">{20 + edit}.90</b>'


def price_list(rows: int, edit: int) -> str:
    return "sku,name,price\n" + "".join(f"A{n},Part {n},{n + edit * (n % (rows // 3) == 7)}\n" for n in range(rows))


def measure(origin: ScriptedOrigin, title: str, provider: str, keys: str, make: Callable[[int], str]) -> None:
    # Or the daemon's first poll would read the last case's reply.
    origin.bodies.clear()
    with pollerd(feed("it", provider, origin, keys)) as daemon:
        origin.refresh(daemon, "it", make(0))
        costs = []
        for edit in range(1, SAMPLES + 1):
            text, before = make(edit), daemon.cpu
            origin.refresh(daemon, "it", text)
            costs.append((daemon.cpu - before) * 1000)
        error = daemon.get("/v1/feeds")["feeds"][0]["error"]
        outcome = f"`{error['kind']}`" if error else "Read"
        row(title, outcome, f"{statistics.median(costs):.0f}", f"{daemon.megabytes('VmHWM'):.0f}")


def formats(_: Nginx) -> None:
    table("A reply with a few edits", "Outcome", "CPU, ms", "Peak RSS, MB")
    cases: list[tuple[str, str, str, Callable[[int], str]]] = [
        ("A shop's page of 200 KB, for one price", "html", PRICE, lambda edit: shop_page(200_000, edit)),
        ("One of 2 MB", "html", PRICE, lambda edit: shop_page(2_000_000, edit)),
        ("A list of 200 KB, for 1,200 records", "html", FIELDS, lambda edit: list_page(200_000, edit)),
        ("One of 2 MB", "html", FIELDS, lambda edit: list_page(2_000_000, edit)),
        ("A CSV file of 100,000 rows", "csv", "", lambda edit: price_list(100_000, edit)),
        ("One of 1,000,000 rows", "csv", "", lambda edit: price_list(1_000_000, edit)),
        ("One of 30 MB of commas", "csv", "", lambda edit: f"a,b{edit}\n" + "," * 30_000_000),
        ("A text of 15 million lines", "text", "", lambda edit: f"{edit}\n" * 15_000_000),
        ("A page of 3 million elements", "html", "", lambda edit: f"{edit}" + "<br>" * 3_000_000),
        ("A page of deep, stray end tags", "html", "", lambda edit: f"{edit}" + "<div>" * 250 + "</i>" * 1_000_000),
        ("A page of 30,000 attributes", "html", "", lambda e: f"{e}<p {' '.join(f'a{n}=1' for n in range(30_000))}>"),
    ]
    with contextlib.closing(ScriptedOrigin()) as origin:
        for case in cases:
            measure(origin, *case)
