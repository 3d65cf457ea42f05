"""Weather warnings, from the request to what `get` prints."""

from datetime import UTC, datetime, timedelta

import pytest
from harness import Reply, eventually, feed

POINT = ("latitude = 42.36", "longitude = -71.06")


def warning(name, ends, **more):
    return {"properties": {"id": name, "status": "Actual", "event": name, "severity": "Severe", "ends": ends, **more}}


@pytest.mark.parametrize("headers", [{}, {"ETag": '"same"'}], ids=["same reply", "304"])
def test_a_warning_ends_by_the_clock(origin, start, headers):
    soon = (datetime.now(UTC) + timedelta(seconds=5)).isoformat()
    body = {"features": [warning("Squall", soon), warning("Flood", "2099-01-01T00:00:00Z")]}
    origin["/"] = lambda request: Reply(status=304) if request.headers["If-None-Match"] else Reply(body, 200, headers)
    daemon = start(feed("boston", origin.url, *POINT, provider="nws", every="200ms"))
    assert daemon.settled("boston")["headline"] == "Flood (severe), 1 more warning"
    daemon.restart()
    eventually(lambda: len(daemon.events()) > 1)
    assert [event["summary"] for event in daemon.events()[1:]] == ["boston: Squall has ended"]
    request = origin.requests[-1]
    assert (request.query, request.headers["Accept"]) == ({"point": "42.36,-71.06"}, "application/geo+json")
    assert request.headers["If-None-Match"] == headers.get("ETag")


def test_get_prints_a_paragraph_for_each(origin, start):
    flood = warning("Flood", "2099-01-01T12:30:00Z", areaDesc="Essex", description="Move\nuphill.\x1b[2J")
    origin["/"] = {"features": [flood, warning("Fog", None, severity="Minor")]}
    daemon = start(feed("boston", origin.url, *POINT, provider="nws"))
    assert daemon.settled("boston")["kind"] == "warnings"
    printed = daemon.cli("get", "boston", env={"TZ": "EST5"}).stdout
    assert printed == "Flood  severe\n  until 2099-01-01 07:30\n  Essex\n  Move uphill.[2J\n\nFog  minor\n"
    assert daemon.cli("get", "boston", "--where", "@.level == 'minor'").stdout == "Fog  minor\n"

    origin["/"] = {"features": []}
    daemon.refresh("boston")
    assert daemon.cli("get", "boston").stdout == ""
