"""An edit that starts a feed afresh ends one series of its history and begins another."""

import json
import re

import pytest
from harness import feed


@pytest.fixture
def edited(origin, start):
    """A feed that was at 1 and 2 in euros, and then at 2 and 160 in yen."""
    origin["/euros"], origin["/yen"] = {"v": 1}, {"v": 2}
    daemon = start(feed("it", f"{origin.url}/euros"))
    daemon.settled("it")
    origin["/euros"] = {"v": 2}
    daemon.refresh("it")
    daemon.reload(feed("it", f"{origin.url}/yen"))
    daemon.refresh("it")
    origin["/yen"] = {"v": 160}
    daemon.refresh("it")
    return daemon


def test_json_marks_the_break_even_where_the_value_is_the_same(edited):
    points = edited.get("/v1/feeds/it/history?path=v")["points"]
    assert [(point["value"], point.get("break")) for point in points] == [(1, None), (2, None), (2, True), (160, None)]
    assert json.loads(edited.cli("history", "it", "v", "--json").stdout)["points"] == points
    assert edited.get(f"/v1/feeds/it/history?path=v&since={points[2]['time']}")["points"] == points[2:]


@pytest.mark.parametrize("options", [[], ["--since", "1h"]])
def test_the_plot_shows_the_present_series_and_says_how_to_see_the_other(edited, options):
    result = edited.cli("history", "it", "v", *options)
    assert "last 160, low 2, high 160, 2 points" in result.stdout
    [until] = re.findall(r"--until (\S+)", result.stderr)
    earlier = edited.cli("history", "it", "v", "--until", until)
    assert ("last 2, low 1, high 2, 2 points" in earlier.stdout, earlier.stderr) == (True, "")


def test_csv_has_one_series(edited):
    records = edited.cli("history", "it", "v", "--csv").stdout.splitlines()
    assert [record.split(",")[1] for record in records] == ["value", "2", "160"]


def test_a_reset_says_that_it_erases_history_and_leaves_no_break(edited):
    assert "history are erased" in edited.cli("reset", "it").stdout
    edited.settled("it")
    assert [set(point) for point in edited.get("/v1/feeds/it/history?path=v")["points"]] == [{"time", "value"}]
