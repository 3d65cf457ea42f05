"""Alerts as a user meets them, and the examples that are built on them."""

import datetime
import json
import re

import pytest
from harness import ROOT, eventually, feed, pollerd

COLD = 'alerts = [{ name = "cold", when = "t <= 0", until = "t > 2", say = "It is {t}" }]'


def told(daemon):
    return [event["summary"] for event in daemon.events() if event["type"] == "alert"]


def play(daemon, origin, name, *replies):
    for reply in replies:
        origin[f"/{name}"] = reply
        daemon.refresh(name)


def test_an_alert_in_force_shows_in_the_snapshot_status_events_and_metrics(start, origin):
    origin["/it"] = {"t": -3}
    daemon = start(feed("it", origin.url + "/it", COLD))
    daemon.settled("it")
    daemon.restart()
    assert daemon.snapshot("it")["alerts"] == ["cold"] and daemon.get("/v1/status")["alerts"] == 1
    assert "[cold] t -3" in daemon.cli("status").stdout
    assert re.search(r"^alert +cold$", daemon.cli("status", "it").stdout, re.MULTILINE)
    metric = b'pollerd_alert_in_force{feed="it",alert="cold"} '
    assert metric + b"1\n" in daemon.get("/metrics")
    play(daemon, origin, "it", {"t": 3})
    assert metric + b"0\n" in daemon.get("/metrics")
    lines = daemon.cli("events", "--type", "alert", "--type", "resolved", "--json").stdout.splitlines()
    events = [(event["type"], event["name"], event["summary"]) for event in map(json.loads, lines)]
    assert events == [("alert", "cold", "it: It is -3"), ("resolved", "cold", "it: cold alert ended")]


def test_a_stale_alert_comes_while_the_poll_still_hangs(start, origin):
    origin["/it"] = {"t": 1}
    daemon = start(feed("it", origin.url + "/it", 'stale_after = "1s"', 'alerts = ["stale"]', every="100ms"))
    daemon.settled("it")
    origin["/it"] = lambda _: origin.closing.wait()
    assert eventually(lambda: told(daemon))[0] == "it: the data is stale"
    assert daemon.snapshot("it")["state"] == "ok"


def test_try_since_shows_new_values_and_alerts_with_the_past_before_that_time(start, origin):
    origin["/it"] = {"a": 9}
    quiet = 'rules = [{ path = "$", quiet = true }]'
    daemon = start(feed("it", origin.url + "/it", quiet, 'values = { old = "a + 1" }'))
    daemon.settled("it")
    play(daemon, origin, "it", {"a": 1})
    since = daemon.snapshot("it")["checked_at"]
    play(daemon, origin, "it", {"a": 5}, {"a": 10}, {"a": 2})
    alert = """alerts = [{ name = "high", when = "b > max(past(b, '1d'))", say = "{b}" }]"""
    daemon.config.write_text(feed("it", origin.url + "/it", quiet, 'values = { b = "a * 2" }', alert))
    result = daemon.cli("try", "it", "--since", since, "--json", "--config", daemon.config)
    events = [(event["type"], event["name"], event["summary"]) for event in map(json.loads, result.stdout.splitlines())]
    assert events == [("alert", "high", "it: 20"), ("resolved", "high", "it: high alert ended")]
    assert "2 events from 4 versions; the daemon gave 0" in result.stderr


def test_try_since_takes_a_new_keep_but_not_an_edited_one(start, origin):
    origin["/it"] = [1]
    daemon = start(feed("it", origin.url + "/it"))
    daemon.settled("it")
    play(daemon, origin, "it", [1, 2], [1, 2, 7])
    kept = feed("it", origin.url + "/it", 'keep = "@ > 5"')
    daemon.config.write_text(kept)
    assert "1 event from 3 versions" in daemon.cli("try", "it", "--since", "1h", "--config", daemon.config).stderr
    daemon.reload(kept)
    daemon.config.write_text(kept.replace("> 5", "> 1"))
    assert "its `keep` differs" in daemon.cli("try", "it", "--since", "1h", "--config", daemon.config).stderr


@pytest.mark.parametrize(("before", "versions"), [('y = "p"', 4), ('y = "p", gone = "p"', 2)])
def test_try_since_makes_no_event_of_an_earlier_edit_of_values(start, origin, before, versions):
    origin["/it"] = {"p": 5}
    daemon = start(feed("it", origin.url + "/it", f"values = {{ {before} }}"))
    daemon.settled("it")
    play(daemon, origin, "it", {"p": 4})
    daemon.reload(feed("it", origin.url + "/it", 'values = { y = "p * 100" }'))
    play(daemon, origin, "it", {"p": 4}, {"p": 3})
    result = daemon.cli("try", "it", "--since", "1h", "--config", daemon.config)
    assert "4 → 400" not in result.stdout and "gone" not in result.stdout and "400 → 300" in result.stdout
    assert f"from {versions} versions" in result.stderr


def test_try_names_the_alerts_that_would_start(prepare, origin):
    origin["/it"] = {"t": -1}
    result = pollerd("try", "it", "--config", prepare(feed("it", origin.url + "/it", COLD)).config)
    assert json.loads(result.stdout) == {"t": -1} and "alert it: It is -1" in result.stderr


def example(name, origin):
    """The example, with every service replaced by the origin's `/FEED`."""
    config = (ROOT / "config/examples" / name).read_text()
    config = config.replace('place = "Edinburgh"', "latitude = 55.95\nlongitude = -3.19")
    config = config.replace('{ credential = "slack-url" }', f'"{origin.url}/hook"')
    table = r'^\[feeds\."?([\w{}-]+)"?]\n(?!provider = "feeds")'
    return re.sub(table, rf'\g<0>url = "{origin.url}/\1"\n', config, flags=re.MULTILINE)


def test_the_traveller_hears_of_rain_frost_and_the_cold(start, origin):
    noon = 1_800_014_400
    hourly = {"time": [noon + 3600, noon + 7200], "temperature_2m": [1, -2.5], "precipitation": [0, 0.6]}
    origin["/away"] = {"utc_offset_seconds": 32400, "current": {"time": noon, "temperature_2m": 2}, "hourly": hourly}
    origin["/home"] = {"current": {"temperature_2m": 13.2}}
    daemon = start(example("traveller.toml", origin))
    daemon.settled("trip")
    assert told(daemon) == [
        "away: rain at 23:00, 0.6 mm within 3 hours",
        "away: frost within 24 hours, down to -2.5 °C",
        "trip: it is 11 degrees colder there than at home",
    ]


def test_the_shop_knows_a_30_day_high_on_its_first_day_and_can_try_the_last_months(start, origin):
    today = datetime.datetime.now(datetime.UTC).date()
    rates = {0: 1.05, 2: 1.1, 10: 1.12, 20: 1.08, 50: 1.2, 70: 1.0, 80: 1.15}
    days = "".join(
        f'<Cube time="{today - datetime.timedelta(age)}"><Cube currency="USD" rate="{rate}"/></Cube>'
        for age, rate in rates.items()
    )
    origin["/dollar"], origin["/hook"] = f"<Envelope><Cube>{days}</Cube></Envelope>", "ok"
    daemon = start(example("shop.toml", origin))
    daemon.settled("dollar")
    assert told(daemon) == [
        "dollar: the dollar is at a 30-day high, 0.9524 euros",
        "dollar: the margin is down to 22.3%",
    ]
    tried = daemon.cli("try", "dollar", "--since", "85d", "--config", daemon.config).stdout
    assert re.findall(r"30-day high, (\S+)", tried) == ["1.0000", "0.9259", "0.9524"]


def test_the_label_sees_where_its_artist_charts_and_her_peak(start, origin):
    def chart(rank):
        songs = [{"id": str(n), "name": f"Song {n}", "artistName": "Others"} for n in range(20)]
        songs.insert(rank - 1, {"id": "x", "name": "Tide", "artistName": "Bjork"})
        return {"feed": {"results": songs}}

    for country in ("fr", "de", "jp", "br", "mx", "ca", "au", "se", "kr", "in"):
        origin[f"/chart-{country}"] = {"feed": {"results": chart(1)["feed"]["results"][1:]}}
    origin["/chart-us"], origin["/chart-gb"] = chart(15), chart(12)
    daemon = start(example("label.toml", origin))
    daemon.settled("charts")
    for rank in (4, 11):
        play(daemon, origin, "chart-us", chart(rank))
        daemon.refresh("charts")
    assert told(daemon) == ["charts: in a top ten, at #4"]
    data = daemon.snapshot("charts")["data"]
    assert (data["best"], data["peak"], data["chart-gb"]["items"][0]["peak"]) == (11, 4, 12)
    assert re.search(r"chart-us.items\n.*\n +11 +Tide +Bjork +4 ", daemon.cli("get", "charts").stdout)
