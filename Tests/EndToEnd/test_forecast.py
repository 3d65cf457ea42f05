"""Forecasts: OpenWeather's second request, turning one on and off, and the picture that `get` prints."""

import pytest
from harness import Reply, feed

NOW = 1_800_014_400  # Friday 2027-01-15, 12:00 UTC
KEY = "a-secret-key"
PRESENT = {"dt": NOW, "main": {"temp": 4}, "weather": [{"id": 800}]}


def steps(warmth=0):
    found = [{"dt": NOW + 10800 * n, "main": {"temp": n + warmth}, "weather": [{"id": 800}]} for n in range(1, 12)]
    found[2] |= {"rain": {"3h": 2}, "weather": [{"id": 500}]}
    return {"cod": "200", "city": {"timezone": 3600}, "list": found}


@pytest.fixture
def config(origin):
    origin["/2.5/weather"], origin["/2.5/forecast"] = PRESENT, steps()
    keys = ("latitude = 1", "longitude = 2", f'api_key = "{KEY}"')
    return lambda *more: feed("it", origin.url + "/2.5/weather", *keys, *more, provider="openweather")


def test_turning_it_on_and_off_makes_no_event_and_keeps_the_history(origin, start, config):
    daemon = start(config())
    began = daemon.settled("it")["succeeded_at"]
    assert origin.seen("/2.5/forecast") == []

    daemon.reload(config("forecast = true"))
    daemon.refresh("it")
    assert daemon.snapshot("it")["data"]["forecast"]["high_24h"] == 8
    assert origin.seen("/2.5/forecast")[0].query == {"lat": "1", "lon": "2", "units": "metric", "appid": KEY}

    origin["/2.5/forecast"] = steps(warmth=10)
    daemon.refresh("it")
    assert daemon.snapshot("it")["data"]["forecast"]["high_24h"] == 18

    daemon.reload(config())
    daemon.refresh("it")
    assert "forecast" not in daemon.snapshot("it")["data"]
    assert [event["type"] for event in daemon.events()] == ["initial"]
    assert daemon.cli("get", "it", "temperature", "--at", began).stdout == "4\n"


@pytest.mark.parametrize(
    "failure", [Reply({"cod": 401, "message": f"bad key {KEY}"}, 401), Reply("{"), None], ids=["401", "cut", "hang-up"]
)
def test_a_failed_forecast_leaves_the_present_weather(other_origin, start, config, failure):
    other_origin["/f"] = lambda _: failure
    daemon = start(config("forecast = true", f'forecast_url = "{other_origin.url}/f"', 'headers = { X-Own = "mine" }'))
    snapshot = daemon.settled("it")
    assert (snapshot["state"], snapshot["data"]) == ("ok", {"temperature": 4, "condition": "clear"})
    (warning,) = snapshot["warnings"]
    assert warning.startswith("there is no forecast: ")
    assert KEY not in warning
    assert other_origin.requests[0].headers["X-Own"] is None

    other_origin["/f"] = steps()
    daemon.refresh("it")
    snapshot = daemon.snapshot("it")
    assert (snapshot["warnings"], snapshot["data"]["forecast"]["rain_24h"]) == ([], 2)


def test_a_budget_pays_for_both_requests(origin, start, config):
    daemon = start('[budgets.few]\ncalls = 1\nper = "day"\n' + config("forecast = true", 'budget = "few"'))
    snapshot = daemon.settled("it")
    assert (snapshot["data"]["temperature"], len(origin.requests)) == (4, 1)
    assert "budget" in snapshot["warnings"][0]


def test_get_draws_it_in_the_time_of_the_place(start, config):
    daemon = start(config("forecast = true"))
    daemon.settled("it")
    assert daemon.cli("get", "it", env={"TZ": "EST5"}).stdout.splitlines() == [
        "temperature  4",
        "condition    clear",
        "",
        "next 24 hours  1° to 8°, 2 mm from 22:00",
        "1°    2°    3°    4°    5°    6°    7°    8°",
        "▁▁▁▁▁▁▂▂▂▂▂▂▃▃▃▃▃▃▄▄▄▄▄▄▅▅▅▅▅▅▆▆▆▆▆▆▇▇▇▇▇▇██████",
        "············▄▄▄▄▄▄······························",
        "16:00 19:00 22:00 01:00 04:00 07:00 10:00 13:00",
        "",
        "Fri 15  1°  ━━━━━···············   3°  rain   2 mm",
        "Sat 16  4°  ······━━━━━━━━━━━━━━  11°  clear",
    ]
    assert daemon.cli("get", "it", "forecast.low_24h").stdout == "1\n"
    assert daemon.cli("get", "it", "--search", "temp", "--json").stdout == '{"temperature":4}\n'
