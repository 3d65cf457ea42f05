import json

from harness import Reply, eventually, feed

MANY = 200_001


def test_too_many_changes_are_counted_and_reach_the_sinks_that_want_them(origin, start):
    filters = {
        "added": 'ops = ["added"]',
        "removed": 'ops = ["removed"]',
        "row": 'paths = ["/rows/7"]',
        "total": 'paths = ["/total"]',
    }
    config = feed("it", origin.url)
    for name, line in filters.items():
        origin[f"/{name}"] = Reply()
        config += f'[sinks.{name}]\ntype = "webhook"\nurl = "{origin.url}/{name}"\ntypes = ["changed"]\n{line}\n'
    origin["/"] = {"total": 0, "rows": [], "note": ""}
    daemon = start(config)
    daemon.settled("it")
    origin["/"] = {"total": MANY, "rows": [0] * MANY, "note": ""}
    daemon.refresh("it")
    origin["/"] = {"total": MANY, "rows": [0] * MANY}
    daemon.refresh("it")

    total = {"op": "changed", "path": "/total", "old": 0, "new": MANY}
    rows = {"op": "changed", "path": "/rows", "counts": {"added": MANY}}
    note = {"op": "removed", "path": "/note", "old": ""}
    assert [event["changes"] for event in daemon.events(after=1)] == [[total, rows], [note]]
    assert f"it: {MANY} added in rows, total 0 → {MANY}" in daemon.cli("events").stdout

    def first_changes(name):
        eventually(lambda: origin.seen(f"/{name}"))
        return json.loads(origin.seen(f"/{name}")[0].body)["changes"]

    assert [first_changes(name) for name in filters] == [[rows], [note], [rows], [total]]


def test_a_window_is_split_into_events_that_a_kill_does_not_part(origin, start):
    origin["/"] = []
    daemon = start(feed("it", origin.url, 'lists = [{ path = "$", window = true }]'))
    daemon.settled("it")
    origin["/"] = list(range(MANY))
    daemon.refresh("it")
    daemon.kill()
    daemon.start()
    first, second = daemon.events(after=1)
    assert (len(first["changes"]), first["time"]) == (200_000, second["time"])
    assert [change["new"] for change in first["changes"] + second["changes"]] == list(range(MANY))
