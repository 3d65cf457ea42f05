"""An upgrade that reads the same reply better makes no event, and loses no real one.

stores/news/format-1.sql is what the first release stored of BEFORE, after it had also seen the item GONE.
"""

import contextlib
import sqlite3
from pathlib import Path

import pytest
from harness import Reply

DUMP = Path(__file__).with_name("stores") / "news/format-1.sql"
CONFIG = """
[daemon]
retention = "36500d"
[feeds.news]
provider = "rss"
url = { env = "NEWS" }
every = "36500d"
"""
TUESDAY = "<pubDate>mar, 15 déc 2026 10:00:00 +0100</pubDate>"
FRENCH = f"<guid>french</guid><title>Marée</title>{TUESDAY}"
ZONE = "<guid>zone</guid><title>Fog</title><pubDate>Mon, 14 Dec 2026 10:00:00 XYZT</pubDate>"
VIDEO = "<guid>video</guid><title>Locks</title><media:description>How they work</media:description>"
NAMELESS = f"<title>Notice</title>{TUESDAY}<itunes:summary>Closed</itunes:summary>"
GONE = f"<title>Old notice</title>{TUESDAY}"
BEFORE = [FRENCH, ZONE, VIDEO, NAMELESS]


def reply(items, tag="1"):
    spaces = 'xmlns:media="http://search.yahoo.com/mrss/" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"'
    body = "".join(f"<item>{item}</item>" for item in items)
    text = f'<rss version="2.0" {spaces}><channel><title>Quay</title>{body}</channel></rss>'
    whole = Reply(text, headers={"ETag": tag})
    return lambda request: Reply(status=304) if request.headers["If-None-Match"] == tag else whole


@pytest.fixture
def upgraded(origin, prepare):
    """`upgraded(items)` polls a reply of those items, and gives the changes that it made."""
    daemon = prepare(CONFIG, {"NEWS": origin.url})
    daemon.state.mkdir()
    with contextlib.closing(sqlite3.connect(daemon.state / "pollerd.db")) as database:
        database.executescript(DUMP.read_text())
    daemon.start()

    def poll(items):
        origin["/"] = reply(items, "1" if items == BEFORE else str(len(origin.requests) + 2))
        before = daemon.snapshot("news")["event_id"]
        assert daemon.refresh("news")["state"] == "ok"
        return [change for event in daemon.events(before) for change in event["changes"]]

    poll.daemon = daemon
    return poll


def test_the_same_reply_is_read_better_in_silence(upgraded):
    old = upgraded.daemon.snapshot("news")["data"]["items"]
    assert upgraded(BEFORE) == []
    new = upgraded.daemon.restart().snapshot("news")["data"]["items"]
    assert [item["id"] for item in new] == [item["id"] for item in old]
    right = "2026-12-15T09:00:00Z"
    assert old[0]["published"] == "2026-03-15T09:00:00Z"
    assert [item.get("published") for item in new] == [right, None, None, right]
    assert [item.get("summary") for item in new] == [None, None, "How they work", "Closed"]
    assert upgraded(BEFORE) == []


def test_real_changes_in_the_first_reply_are_told_and_nothing_else(upgraded):
    changes = upgraded(
        [
            f"<guid>new</guid><title>Gale</title>{TUESDAY}",
            FRENCH.replace("Marée", "Grande marée"),
            ZONE.replace("14 Dec 2026 10:00:00 XYZT", "21 Dec 2026 10:00:00 GMT"),
            VIDEO,
            NAMELESS,
        ]
    )
    assert sorted((change["op"], change["path"]) for change in changes) == [
        ("added", "/items/id=new"),
        ("changed", "/items/id=french/title"),
        ("changed", "/items/id=zone/published"),
    ]
    [added] = [change["new"] for change in changes if change["op"] == "added"]
    assert added["published"] == "2026-12-15T09:00:00Z"


def test_items_that_left_before_or_at_the_upgrade_return_in_silence(upgraded):
    assert upgraded([VIDEO]) == []
    assert upgraded([*BEFORE, GONE]) == []


def test_later_changes_to_what_is_newly_read_are_told(upgraded):
    upgraded(BEFORE)
    [change] = upgraded([FRENCH, ZONE, VIDEO.replace("How", "Why"), NAMELESS])
    assert (change["old"], change["new"]) == ("How they work", "Why they work")
