"""A glob in place of a feed's name."""

import json

import pytest
from harness import Reply, feed

NAMES = ["room-a", "room-b", "hall"]


@pytest.fixture
def daemon(origin, start):
    for degrees, name in enumerate(NAMES, 20):
        origin["/" + name] = {"degrees": degrees}
    daemon = start("".join(feed(name, f"{origin.url}/{name}") for name in NAMES))
    for name in NAMES:
        daemon.settled(name)
    return daemon


def test_asking_about_several_feeds(daemon):
    assert daemon.cli("status", "room-*", "--names").stdout.split() == ["room-a", "room-b"]
    assert [it["feed"] for it in json.loads(daemon.cli("status", "h*", "--json").stdout)["feeds"]] == ["hall"]
    assert daemon.cli("get", "room-?", "degrees").stdout == "room-a: 20\nroom-b: 21\n"
    assert json.loads(daemon.cli("get", "room-[b-z]", "degrees", "--json").stdout) == {"room-b": 21}
    events = daemon.cli("events", "--feed", "room-*", "--json").stdout.splitlines()
    assert sorted(json.loads(line)["feed"] for line in events) == ["room-a", "room-b"]


def test_control_reaches_each_match_even_after_one_fails(daemon, origin):
    assert daemon.cli("pause", "room-*").returncode == 0
    assert [daemon.snapshot(name)["state"] for name in NAMES] == ["paused", "paused", "ok"]
    assert len(json.loads(daemon.cli("resume", "room-*", "--json").stdout)["feeds"]) == 2
    origin["/room-a"] = Reply(status=404)
    origin["/room-b"] = {"degrees": 5}
    result = daemon.cli("refresh", "room-*")
    assert result.returncode == 1 and "room-a failed" in result.stderr and "1 of 2" in result.stderr
    assert daemon.snapshot("room-b")["data"] == {"degrees": 5}


def test_a_command_for_one_feed_wants_one_match(daemon):
    assert daemon.cli("history", "h*", "degrees", "--csv").stdout.strip().endswith(",22")
    assert json.loads(daemon.cli("try", "*-b", "--config", daemon.config).stdout) == {"degrees": 21}
    result = daemon.cli("history", "room-*", "degrees")
    assert result.returncode == 2 and "matches 2: room-a, room-b" in result.stderr


@pytest.mark.parametrize("command", [["status"], ["get"], ["reset"], ["events", "--feed"], ["diff"]])
def test_a_glob_that_matches_nothing_fails(daemon, command):
    result = daemon.cli(*command, "attic-*")
    assert result.returncode == 1 and 'no feed matches "attic-*"' in result.stderr
