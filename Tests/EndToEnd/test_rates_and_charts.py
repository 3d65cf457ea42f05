"""The past of rates and charts, as the commands show it."""

import contextlib
import json
import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from harness import Reply, feed, pollerd

DUMP = Path(__file__).with_name("stores") / "chart/format-1.sql"
OLD_CHART = """
[daemon]
retention = "36500d"
[feeds.songs]
provider = "apple-music"
url = { env = "CHART" }
every = "36500d"
rules = [{ path = "items", quiet = false }]
"""


def day(age):
    return (datetime.now(UTC) - timedelta(days=age)).date().isoformat()


def ecb(ages):
    days = (f'<Cube time="{day(age)}"><Cube currency="USD" rate="1.{age:02}"/></Cube>' for age in ages)
    return f"<Envelope><Cube>{''.join(days)}</Cube></Envelope>"


def frankfurter_1(ages):
    return {"amount": 1.0, "base": "EUR", "rates": {day(age): {"USD": float(f"1.{age:02}")} for age in ages}}


def frankfurter_2(ages):
    return [{"date": day(age), "base": "EUR", "quote": "USD", "rate": float(f"1.{age:02}")} for age in ages]


def dollars(daemon):
    points = json.loads(daemon.cli("history", "euro", "rates.USD", "--json").stdout)["points"]
    assert not any(point.get("break") for point in points)
    return [point["value"] for point in points]


@pytest.mark.parametrize(
    ("provider", "reply"), [("ecb", ecb), ("frankfurter", frankfurter_1), ("frankfurter", frankfurter_2)]
)
def test_the_past_days_are_there_from_the_first_poll(origin, start, provider, reply):
    origin["/"] = reply([1, 2, 5, 6, 40])
    daemon = start(feed("euro", origin.url, 'backfill = "30d"', provider=provider))
    assert daemon.settled("euro")["data"] == {"base": "EUR", "date": day(1), "rates": {"USD": 1.01}}
    assert dollars(daemon.restart()) == [1.06, 1.05, 1.02, 1.01]
    assert [event["type"] for event in daemon.events()] == ["initial"]

    def convert(at):
        return daemon.cli("convert", 100, "eur", "usd", "--at", at)

    assert convert(day(2)).stdout == f"100.00 EUR = 102.00 USD (euro, rates of {day(2)})\n"
    assert convert(day(3)).stdout == f"100.00 EUR = 105.00 USD (euro, rates of {day(5)})\n"
    too_early = convert(day(7))
    assert too_early.returncode == 1 and f"euro has no rates from as early as {day(7)}" in too_early.stderr


def test_a_high_is_judged_against_the_past_days_from_the_first_poll(origin, start):
    origin["/"] = ecb([1, 2, 9])
    alerts = """alerts = [
        { name = "low", when = "rates.USD < min(past(rates.USD, '30d'))" },
        { name = "high", when = "rates.USD > max(past(rates.USD, '30d'))" },
    ]"""
    daemon = start(feed("euro", origin.url, 'backfill = "30d"', alerts, provider="ecb"))
    assert daemon.settled("euro")["alerts"] == ["low"]
    daemon.restart()
    for rate, in_force in [("1.05", []), ("1.10", ["high"])]:
        origin["/"] = ecb([0]).replace("1.00", rate)
        assert daemon.refresh("euro")["alerts"] == in_force


def test_a_failed_backfill_is_a_warning_until_an_edit_mends_it(origin, start):
    origin["/"], origin["/broken"], origin["/past"] = ecb([1]), Reply("<html>"), ecb([1, 2])
    config = feed("euro", origin.url, 'backfill = "30d"', provider="ecb")
    daemon = start(config)
    assert daemon.settled("euro")["warnings"][0].endswith("the reply holds no past days")
    daemon.reload(config + f'backfill_url = "{origin.url}/broken"')
    for _ in range(3):
        snapshot = daemon.refresh("euro")
        assert (snapshot["state"], len(snapshot["warnings"])) == ("ok", 1)
    assert len(origin.seen("/broken")) == 1
    daemon.reload(config + f'backfill_url = "{origin.url}/past"')
    assert daemon.refresh("euro")["warnings"] == []
    assert dollars(daemon) == [1.02, 1.01]


@pytest.mark.parametrize(
    ("lines", "provider", "cause"),
    [
        (['backfill = "2h"'], "ecb", "1d"),
        (['backfill = "9d"', 'api_key = "k"'], "fixer", 'has no effect with provider "fixer"'),
        (['backfill = "9d"', "history = false"], "ecb", "has no effect with history = false"),
        (['backfill_url = "http://127.0.0.1/"'], "ecb", "has no effect without backfill"),
    ],
)
def test_a_backfill_that_cannot_work_is_a_mistake(tmp_path, lines, provider, cause):
    (tmp_path / "c.toml").write_text(feed("euro", "http://127.0.0.1/", *lines, provider=provider))
    checked = pollerd("check", "--config", tmp_path / "c.toml")
    assert checked.returncode == 78 and cause in checked.stderr


def chart(letters):
    songs = [{"id": letter, "name": f"Song {letter}", "artistName": f"Artist {letter}"} for letter in letters]
    return {"feed": {"results": songs}}


def test_get_shows_a_peak_and_history_has_the_best_rank_at_the_top(origin, start):
    origin["/"] = chart("abc")
    daemon = start(feed("songs", origin.url, provider="apple-music"))
    entered = daemon.settled("songs")["changed_at"][:10]
    for letters in ["cab", "ab", "abc"]:
        origin["/"] = chart(letters)
        daemon.restart().refresh("songs")
    titles, row = daemon.cli("get", "songs", "--where", "@.artist == 'Artist c'").stdout.splitlines()
    assert titles.split()[:5] == ["RANK", "NAME", "ARTIST", "PEAK", "ENTERED"]
    assert row.split()[:7] == ["3", "Song", "c", "Artist", "c", "1", entered]
    plot = daemon.cli("history", "songs", "/items/id=c/rank").stdout.splitlines()
    assert "best 1, worst 3" in plot[0] and plot[1].startswith("1 ┤") and plot[10].startswith("3 ┤")


def test_an_upgrade_finds_the_peaks_in_the_history_and_tells_only_what_moved(origin, prepare):
    """The dump is what the first release stored of the charts abc, cab and ab."""
    daemon = prepare(OLD_CHART, {"CHART": origin.url})
    daemon.state.mkdir()
    with contextlib.closing(sqlite3.connect(daemon.state / "pollerd.db")) as database:
        database.executescript(DUMP.read_text())
    origin["/"] = chart("ab")
    events = daemon.start().events()
    items = daemon.refresh("songs")["data"]["items"]
    assert [(item["peak"], item["entered"]) for item in items] == [(n, events[0]["time"][:10]) for n in (1, 2)]
    assert daemon.events() == events
    origin["/"] = chart("abc")
    daemon.refresh("songs")
    [change] = daemon.events()[-1]["changes"]
    assert (change["op"], change["new"]["peak"]) == ("added", 1)
