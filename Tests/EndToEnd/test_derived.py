"""Feeds that are made of feeds."""

import json
import random
import time

from harness import Reply, counting, eventually, feed


def derived(name, inputs, *lines):
    return "\n".join([f"[feeds.{name}]", 'provider = "feeds"', f"from = {json.dumps(inputs)}", *lines, ""])


def test_kills_leave_a_diamond_whole_and_up_to_date(origin, start):
    origin["/a"] = counting()
    daemon = start(
        feed("a", f"{origin.url}/a", every="100ms")
        + derived("left", ["a"], 'select = "a.v"')
        + derived("both", ["a", "left"], 'fields = { x = "a.v", y = "left" }')
    )
    daemon.settled("both")
    moments = random.Random(3)
    for _ in range(15):
        time.sleep(moments.uniform(0, 0.25))
        daemon.restart()
    daemon.post("/v1/feeds/a/pause")
    daemon.restart()
    last = daemon.snapshot("a")["data"]["v"]
    eventually(lambda: daemon.snapshot("both")["data"] == {"x": last, "y": last})

    first, *later = [event for event in daemon.events() if event["feed"] == "both"]
    value = first["data"]["x"]
    assert later
    for event in later:
        x, y = event["changes"]
        assert x["old"] == y["old"] == value and x["new"] == y["new"]
        value = x["new"]
    assert value == last


def test_the_commands(origin, start):
    origin["/shop-a"], origin["/shop-b"], origin["/shop-c"] = {"price": 1}, {"price": 2}, Reply(status=404)
    shops = "".join(feed(f"shop-{letter}", f"{origin.url}/shop-{letter}") for letter in "abc")
    config = shops + derived("prices", ["shop-*"], 'select = "*.price"')
    daemon = start(config)
    assert daemon.settled("prices")["data"] == [1, 2]
    assert "when an input changes" in daemon.cli("status", "prices").stdout

    origin["/shop-b"] = {"price": 3}
    tried = daemon.cli("try", "prices", "--config", daemon.config)
    assert json.loads(tried.stdout) == [1, 3]
    assert "shop-c is left out" in tried.stderr

    assert daemon.refresh("prices")["data"] == [1, 2]
    daemon.refresh("shop-b")
    assert daemon.refresh("prices")["data"] == [1, 3]

    replay = ["try", "prices", "--since", "1h", "--config", daemon.config]
    assert "1 event from 2 versions" in daemon.cli(*replay).stderr
    daemon.config.write_text(config.replace("shop-*", "shop-a"))
    assert "its `from` differs" in daemon.cli(*replay).stderr
