"""`suggest` and `try --since`, which take a feed's stored history through the config on disk."""

import json
import time

import pytest
from harness import feed, pollerd


def version(minute, *outages):
    records = [{"outageNumber": number, "customers": customers} for number, customers in outages]
    return {"generated_at": f"2026-03-01T10:{minute:02}:00Z", "outages": records}


VERSIONS = [
    version(0, ("A1", 10), ("B2", 20)),
    version(1, ("A1", 10), ("B2", 20)),
    version(2, ("A1", 10), ("B2", 20)),
    version(3, ("A1", 12), ("B2", 20), ("C3", 5)),
    version(4, ("A1", 12), ("B2", 20), ("C3", 5)),
    version(5, ("B2", 20), ("C3", 5)),
]


@pytest.fixture
def daemon(origin, start):
    origin["/"] = VERSIONS[0]
    daemon = start(feed("grid", origin.url))
    daemon.settled("grid")
    for origin["/"] in VERSIONS[1:]:
        daemon.refresh("grid")
    return daemon


def run(daemon, command, *arguments, edit=""):
    edited = daemon.folder / "edited.toml"
    edited.write_text(daemon.config.read_text() + edit)
    return daemon.cli(command, "grid", "--config", edited, *arguments)


def test_the_same_config_gives_the_real_events(daemon):
    result = run(daemon, "try", "--since", "1h", "--json")
    real = [{name: value for name, value in event.items() if name != "id"} for event in daemon.events(1)]
    assert [json.loads(line) for line in result.stdout.splitlines()] == real
    assert "5 events from 6 versions" in result.stderr and "the daemon gave 5" in result.stderr


def test_since_starts_from_the_version_then_in_force(daemon):
    since = daemon.events()[4]["time"]
    [line] = run(daemon, "try", "--since", since).stdout.splitlines()
    assert line.endswith(daemon.events()[5]["summary"])


def test_status_points_to_suggest_whose_lines_end_the_noise(origin, daemon):
    assert "pollerd suggest grid" in daemon.cli("status").stderr
    suggested = run(daemon, "suggest").stdout
    assert 'key = "outageNumber"' in suggested and "5 events → 2" in suggested
    assert "2 events from 6 versions" in run(daemon, "try", "--since", "1h", edit=suggested).stderr

    daemon.reload(daemon.config.read_text() + suggested)
    origin["/"] = version(6, ("B2", 20), ("C3", 5))
    assert daemon.refresh("grid")["event_id"] == 6
    assert daemon.cli("status").stderr == ""


def test_suggest_reads_saved_replies_with_no_daemon(tmp_path):
    (tmp_path / "c.toml").write_text(feed("grid", "http://127.0.0.1:9/"))
    files = []
    for number, data in enumerate(VERSIONS[1:]):
        (tmp_path / str(number)).write_text(json.dumps(data))
        files += ["--file", tmp_path / str(number)]
    arguments = ["suggest", "grid", "--config", tmp_path / "c.toml", "--file", "-", *files]
    assert "5 events → 2" in pollerd(*arguments, input=json.dumps(VERSIONS[0])).stdout


def test_an_added_ignore_is_tried_on_the_stored_data(daemon):
    assert "2 events" in run(daemon, "try", "--since", "1h", edit='ignore = ["generated_at"]').stderr


@pytest.mark.parametrize(
    ("key", "edit"), [("select", 'select = "outages"'), ("query", "query = { a = 1 }"), ("require", 'require = ["a"]')]
)
@pytest.mark.parametrize("command", [["try", "--since", "1h"], ["suggest"]])
def test_an_edit_that_needs_more_than_the_stored_data_is_refused(daemon, command, key, edit):
    result = run(daemon, *command, edit=edit)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"its `{key}` differs" in result.stderr


def test_a_removed_ignore_is_refused(daemon):
    plain = daemon.config.read_text()
    daemon.reload(plain + 'ignore = ["generated_at"]')
    daemon.config.write_text(plain)
    assert "its `ignore` differs" in run(daemon, "try", "--since", "1h").stderr


def test_history_from_before_a_fresh_start_is_left_out(origin, daemon):
    daemon.reload(feed("grid", origin.url, 'select = "outages"'))
    daemon.refresh("grid")
    assert "0 events from 1 version since the feed began" in run(daemon, "try", "--since", "1h").stderr


def test_confirm_counts_the_polls_between_versions(origin, start):
    values = iter([1, 2, 1, 3])
    origin["/"] = lambda _: {"v": next(values, 3)}
    daemon = start(feed("grid", origin.url, every="1h"))
    daemon.settled("grid")
    for _ in range(3):
        daemon.refresh("grid")
    assert run(daemon, "try", "--since", "1h", edit="confirm = 2").stdout == ""
    daemon.config.write_text(feed("grid", origin.url, every="100ms"))
    time.sleep(0.2)  # Long enough for a second poll, by that schedule.
    result = run(daemon, "try", "--since", "1h", "--json", edit="confirm = 2")
    assert json.loads(result.stdout.splitlines()[-1])["changes"][0]["new"] == 3


def test_a_feed_with_no_history_says_so(daemon):
    assert "history = false" in run(daemon, "suggest", edit="history = false").stderr
