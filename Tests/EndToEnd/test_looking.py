"""`diff`, `events --long` and `--search`, `status --failing` and `history --svg`."""

import json
from xml.etree import ElementTree

import pytest
from harness import Reply, feed

STORY = "The tide came in over the flats at dawn, and by noon the {} boats had all left the harbour for the open sea."
SVG = "{http://www.w3.org/2000/svg}"


def pods(*items, checked=0):
    return {"checked": checked, "items": [{"name": name, "image": image, "load": load} for name, image, load in items]}


@pytest.fixture
def cluster(origin, start):
    """Three versions, whose times are `cluster.times`."""
    origin["/"] = pods(("web", "web:1.0", 10), ("db", "db:15", 20), ("old", "old:1", 0))
    rules = 'rules = [{ path = "items[*].load", min_change = 5 }, { path = "checked", quiet = true }]'
    daemon = start(feed("pods", origin.url, 'lists = [{ path = "items", key = "name" }]', rules))
    daemon.times = [daemon.settled("pods")["checked_at"]]
    for reply in (
        pods(("db", "db:15", 21), ("web", "web:1.1", 10), ("old", "old:1", 0), checked=1),
        pods(("db", "db:16", 22), ("web", "web:1.1", 10), ("new", "new:1", 1), checked=2),
    ):
        origin["/"] = reply
        daemon.times.append(daemon.refresh("pods")["checked_at"])
    return daemon


def body(result):
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()[1:]


def paths(result):
    return [change["path"] for change in json.loads(result.stdout)["changes"]]


def test_diff_shows_the_last_reported_change_record_by_record(cluster):
    assert body(cluster.cli("diff", "pods")) == [
        "~ db",
        "  ~ image  db:15 → db:16",
        "+ new",
        "  + name   new",
        "  + image  new:1",
        "  + load   1",
        "- old",
        "  - name   old",
        "  - image  old:1",
        "  - load   0",
    ]
    assert json.loads(cluster.cli("diff", "pods", "--json").stdout) == cluster.events()[-1]
    assert body(cluster.cli("diff", "pods", "--until", cluster.times[1])) == ["~ web", "  ~ image  web:1.0 → web:1.1"]


@pytest.mark.parametrize("path", ["/items/name=web", "/items/1/image", "items[1]", "$.items[-2]['image']"])
def test_diff_finds_the_last_change_at_a_path_however_it_is_written(cluster, path):
    assert paths(cluster.cli("diff", "pods", path, "--json")) == ["/items/name=web/image"]


def test_diff_since_a_time_goes_by_the_keys_and_has_no_threshold(cluster):
    since = ("--since", cluster.times[0])
    assert body(cluster.cli("diff", "pods", "items[*].load", *since))[:2] == ["~ db", "  ~ load  20 → 22  (+2)"]
    until = ("--until", cluster.times[1])
    assert paths(cluster.cli("diff", "pods", *since, *until, "--json")) == [
        "/items/name=db/load",
        "/items/name=web/image",
    ]
    assert "/checked" in paths(cluster.cli("diff", "pods", *since, "--all", "--json"))
    assert body(cluster.cli("diff", "pods", "checked", *since)) == ["~ checked  0 → 2  (+2)"]


def test_diff_says_when_there_is_nothing_or_it_cannot(cluster):
    same = cluster.cli("diff", "pods", "--since", cluster.times[2])
    assert (same.returncode, same.stdout, same.stderr) == (0, "", "pollerd: nothing differs in pods\n")
    assert "goes back only to" in cluster.cli("diff", "pods", "--since", "30d").stderr
    for arguments, status, words in [
        (["pods", "itmes"], 1, 'did you mean "items"'),
        (["pod"], 1, 'Did you mean "pods"'),
        (["pods", "items[?@.load]"], 2, "more than names"),
        (["pods", "--until", "2001-01-01"], 1, "No snapshot"),
        (["pods", "--since", cluster.times[2], "--until", cluster.times[0]], 2, "ends before it starts"),
    ]:
        result = cluster.cli("diff", *arguments)
        assert (result.returncode, words in result.stderr) == (status, True), result.stderr


def test_diff_says_which_list_a_record_left_and_joined(origin, start):
    tickets = [{"id": number, "title": f"Ticket {number}"} for number in range(3)]
    origin["/"] = {"open": tickets[1:], "closed": tickets[:1]}
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    origin["/"] = {"open": tickets[2:], "closed": tickets[:2]}
    daemon.refresh("it")
    headings = [line for line in body(daemon.cli("diff", "it")) if not line.startswith(" ")]
    assert headings == ["- Ticket 1  in open", "+ Ticket 1  in closed"]


def test_diff_does_not_compare_across_a_fresh_start(origin, start):
    origin["/a"], origin["/b"] = {"a": 1}, {"b": 1}
    daemon = start(feed("it", origin.url + "/a"))
    daemon.settled("it")
    daemon.reload(feed("it", origin.url + "/b"))
    daemon.refresh("it")
    origin["/b"] = {"b": 2}
    daemon.refresh("it")
    assert paths(daemon.cli("diff", "it", "--since", "1d", "--json")) == ["/b"]


def test_long_events_show_every_change_and_the_words_that_differ(origin, start):
    origin["/"] = {"story": STORY.format("red"), "n": list(range(10))}
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    origin["/"] = {"story": STORY.format("blue\x1b[2J"), "n": list(range(100, 110))}
    daemon.refresh("it")
    lines = daemon.cli("events", "--long", "--type", "changed").stdout.splitlines()
    assert "more changes" in lines[0]
    assert lines[1] == "  ~ story  … at dawn, and by noon the [-red-] {+blue[2J+} boats had all left the harbour …"
    assert all(str(number) in "".join(lines[2:]) for number in range(100, 110))
    assert STORY.format("red") in daemon.cli("events", "--long", "--type", "initial").stdout


def test_search_looks_past_the_summary_and_counts_only_what_it_finds(origin, start):
    origin["/"] = {"note": "none"}
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    for note in ["x" * 300 + " Été indien", "winter", "spring", "summer"]:
        origin["/"] = {"note": note}
        daemon.refresh("it")

    def found(*arguments):
        return [json.loads(line)["id"] for line in daemon.cli("events", "--json", *arguments).stdout.splitlines()]

    assert found("--search", "INDIEN ete") == [2, 3]
    assert found("--search", "indien", "-n", 1) == [3]
    assert found("--search", "autumn") == []


def test_status_can_keep_to_what_fails(origin, start):
    origin["/good"], origin["/bad"] = {}, Reply(status=500)
    daemon = start(feed("good", origin.url + "/good") + feed("bad", origin.url + "/bad"))
    daemon.settled("good"), daemon.settled("bad")
    (row,) = body(daemon.cli("status", "--failing"))
    assert row.startswith("bad ") and "HTTP 500" in row
    assert daemon.cli("status", "--failing", "--names").stdout == "bad\n"
    assert [each["feed"] for each in json.loads(daemon.cli("status", "--failing", "--json").stdout)["feeds"]] == ["bad"]
    origin["/bad"] = {}
    daemon.refresh("bad")
    result = daemon.cli("status", "--failing")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "pollerd: no feed is failing\n")


def test_a_status_page_gets_a_headline(origin, start):
    origin["/"] = {
        "page": {"id": "kctbh9vrtdwd", "name": "Harbour", "url": "https://status.example", "updated_at": "2027-01-05"},
        "components": [{"name": "API"}, {"name": "Web"}],
        "incidents": [],
        "status": {"indicator": "none", "description": "All Systems Operational"},
    }
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    assert "All Systems Operational, 2 components, 0 incidents" in daemon.cli("status").stdout


def test_a_picture_has_its_unit_levels_and_events(origin, start):
    def weather(temperature, humidity=50):
        return {"current": {"temperature_2m": temperature, "relative_humidity_2m": humidity, "weather_code": 0}}

    origin["/"] = weather(4)
    keys = ("latitude = 1", "longitude = 2", 'rules = [{ path = "temperature", levels = [0, 900] }]')
    daemon = start(feed("oslo", origin.url, *keys, provider="open-meteo"))
    daemon.settled("oslo")
    for reply in weather(4, humidity=90), weather(-3, humidity=90):
        origin["/"] = reply
        daemon.refresh("oslo")
    picture = ElementTree.fromstring(daemon.cli("history", "oslo", "temperature", "--svg").stdout)
    texts = [text.text for text in picture.iter(SVG + "text")]
    assert texts[:2] == ["oslo temperature, °C", "last -3, low -3, high 4, 2 points; off the scale: level 900"]
    assert {"-4", "0", "4", "level 0"} <= set(texts)
    (mark,) = picture.iter(SVG + "circle")
    assert "fell below 0" in mark.find(SVG + "title").text

    refused = daemon.cli("history", "oslo", "condition", "--svg")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "not a number" in refused.stderr


@pytest.mark.parametrize(
    "values", ["1 1", "1e300 -1e300", "1e-300 2e-300", "100000000000000000001 100000000000000000002"]
)
def test_a_picture_takes_any_numbers_and_keeps_text_as_text(origin, start, values):
    markup = json.dumps("</title><script>&\uffff")
    first, second = values.split()
    origin["/"] = f'{{"v": {first}, "note": ""}}'
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    origin["/"] = f'{{"v": {second}, "note": {markup}}}'
    daemon.refresh("it")
    text = daemon.cli("history", "it", "v", "--svg").stdout
    assert list(ElementTree.fromstring(text).iter(SVG + "script")) == []
    assert "nan" not in text and "inf" not in text


def test_curves_are_thinned_only_past_their_limit_and_keep_both_ends(origin, start):
    origin["/"] = {"id": 7, "v": 0}
    daemon = start(feed("it", origin.url))
    daemon.settled("it")
    for value in range(1, 40):
        origin["/"] = {"id": 7, "v": value}
        daemon.refresh("it")

    def curve(query):
        answer = daemon.get(f"/v1/feeds/it/curves?{query}")
        (only,) = answer["curves"]
        return answer["thinned"], [point["value"] for point in only["points"]]

    assert curve("limit=40") == (False, list(range(40)))
    is_thinned, values = curve("limit=5")
    assert is_thinned and len(values) <= 12 and (values[0], values[-1]) == (0, 39)
    assert curve("since=0s") == (False, [39])
