"""What the commands say when there is nothing to show, or something is amiss."""

import json

from harness import Reply, feed, pollerd


def test_a_filter_that_nothing_passes(origin, start):
    origin["/"] = {"items": [{"p": "10"}]}
    daemon = start(feed("a", origin.url + "/"))
    daemon.settled("a")
    for condition, cause in [("@.p>9", "@.p holds text"), ("@.nope>9", 'none has "nope"')]:
        result = daemon.cli("get", "a", "--where", condition)
        assert (result.returncode, result.stdout) == (0, "") and cause in result.stderr
    assert daemon.cli("get", "a", "--where", "@.p=='10'").stderr == ""


def test_the_future_has_no_history(origin, start):
    origin["/"] = {"t": 1}
    daemon = start(feed("a", origin.url + "/"))
    daemon.settled("a")
    result = daemon.cli("history", "a", "t", "--since", "2999-01-01")
    assert (result.returncode, result.stdout) == (1, "") and "no history in that time" in result.stderr


def test_try_takes_json_and_quotes_an_error_without_its_secret(origin, prepare):
    daemon = prepare(feed("a", origin.url + "/", 'auth = { bearer = "hunter2-hunter2" }'))
    origin["/"] = {"t": 1}
    assert json.loads(pollerd("try", "a", "--json", "--config", daemon.config).stdout) == {"t": 1}
    origin["/"] = Reply('{"error": "hunter2-hunter2 has expired"}', status=401)
    assert "HTTP 401: *** has expired (http)" in pollerd("try", "a", "--config", daemon.config).stderr
