"""Each released format's store, kept as SQL in stores/, must open whole in every later build."""

import contextlib
import json
import sqlite3
from pathlib import Path

import pytest
from harness import Reply, eventually

STORES = Path(__file__).with_name("stores")


@pytest.mark.parametrize("dump", sorted(STORES.glob("*.sql")), ids=lambda path: path.stem)
def test_a_released_store_opens_whole(origin, prepare, dump):
    """In it, `shop` had the prices 8, 9 and 11 and lost news item 1, `euro` is paused, and `hook` took two events."""
    origin["/shop"] = {"price": 11, "news": [{"id": 2}]}
    origin["/hook"] = Reply()
    urls = {name.upper(): f"{origin.url}/{name}" for name in ("shop", "euro", "hook")}
    daemon = prepare((STORES / "pollerd.toml").read_text(), urls)
    daemon.state.mkdir()
    with contextlib.closing(sqlite3.connect(daemon.state / "pollerd.db")) as database:
        database.executescript(dump.read_text())
    daemon.start()

    euro = daemon.snapshot("euro")
    assert (euro["state"], euro["data"]["rates"]) == ("paused", {"USD": 1.25})
    assert daemon.refresh("shop")["state"] == "ok"
    # Later formats tie a validator to its URL, whose port is another here.
    assert origin.seen("/shop")[0].headers["If-None-Match"] == ('"3"' if dump.stem == "format-1" else None)
    assert [point["value"] for point in daemon.get("/v1/feeds/shop/history?path=price")["points"]] == [8, 9, 11]
    assert [event["type"] for event in daemon.events()] == ["initial", "initial", "changed", "changed"]
    eventually(lambda: [json.loads(request.body)["id"] for request in origin.seen("/hook")] == [3, 4])

    origin["/shop"] = {"price": 13, "news": [{"id": 1}, {"id": 2}]}
    daemon.refresh("shop")
    [event] = daemon.events(4)
    assert event["changes"] == [{"op": "changed", "path": "/price", "old": 8, "new": 13}]
