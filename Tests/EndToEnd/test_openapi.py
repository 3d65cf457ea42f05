"""Holds docs/openapi.yaml against a running daemon."""

import json
import re
import urllib.parse

import pytest
import yaml
from harness import ROOT, Reply, feed
from jsonschema import Draft202012Validator


def closed(node):
    """The same, but with no member allowed that is not described."""
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    extra = {"additionalProperties": False} if "properties" in node else {}
    return {name: closed(value) for name, value in node.items()} | extra


SPEC = closed(yaml.safe_load((ROOT / "docs/openapi.yaml").read_text()))
OPERATIONS = {
    operation["operationId"]: (method.upper(), path, operation)
    for path, methods in SPEC["paths"].items()
    for method, operation in methods.items()
}


def resolved(node):
    if "$ref" not in node:
        return node
    _, _, kind, name = node["$ref"].split("/")
    return SPEC["components"][kind][name]


def validate(value, schema):
    Draft202012Validator(schema | {"components": SPEC["components"]}).validate(value)


class Client:
    """Calls operations by their ids, and checks each answer against the file."""

    def __init__(self, daemon):
        self.daemon, self.seen = daemon, set()

    def __call__(self, name, status=200, **parameters):
        method, path, operation = OPERATIONS[name]
        query = {key: value for key, value in parameters.items() if f"{{{key}}}" not in path}
        with self.daemon.open(method, f"{path.format(**parameters)}?{urllib.parse.urlencode(query)}") as response:
            body, media_type = response.read(), response.getheader("Content-Type").split(";")[0]
        assert response.status == status, body
        self.seen.add((name, str(status)))
        responses = operation["responses"]
        content = resolved(responses.get(str(status), responses["default"]))["content"][media_type]
        if "schema" in content:
            body = json.loads(body)
            validate(body, content["schema"])
        return body


def chart(origin, *ids):
    return {"data": [{"id": id, "title": f"Song {id}", "cover": f"{origin.url}/cover{id}"} for id in ids]}


@pytest.fixture
def daemon(start, origin):
    origin["/tide"], origin["/chart"] = {"height": 1}, chart(origin, 1, 2, 3, 4)
    daemon = start(
        feed("tide", origin.url + "/tide", 'rules = [{ path = "height", levels = [2], min_change = 1 }]')
        + 'alerts = [{ name = "low", when = "height < 2" }]\n'
        + feed("chart", origin.url + "/chart", 'budget = "plan"', provider="deezer")
        + feed("broken", origin.url + "/broken")
        + '[budgets.plan]\ncalls = 1000\nper = "day"\n'
        + f'[translator]\nprovider = "libretranslate"\nurl = "{origin.url}"\n'
        + '[sinks.nothing]\ntype = "exec"\ncommand = ["true"]\n'
    )
    for name in ("tide", "chart", "broken"):
        daemon.settled(name)
    return daemon


def test_every_described_answer_is_given_and_fits_its_schema(daemon, origin):
    call = Client(daemon)
    call("getData", 404, feed="broken")
    assert call("listFeeds")["feeds"][2]["error"]

    origin["/tide"], origin["/chart"], origin["/broken"] = {"height": 3}, chart(origin, 3, 1, 2, 5), {}
    for name in ("tide", "chart", "broken"):
        call("refreshFeed", feed=name)
    events = call("getEvents")["events"]
    schemas = SPEC["components"]["schemas"]
    assert {event["type"] for event in events} == set(schemas["EventType"]["enum"])
    ops = {change["op"] for event in events for change in event.get("changes", [])}
    assert ops == set(schemas["Change"]["properties"]["op"]["enum"])
    call("getEvents", 410, store="another")
    call("getEvents", 400, limit=0)

    call("getSnapshot", feed="tide")
    call("getSnapshot", feed="tide", at=events[-1]["time"])
    call("getSnapshot", 404, feed="tied")
    call("getSnapshot", 410, feed="tide", at="2001-01-01")
    assert call("getData", feed="tide") == {"height": 3}
    assert call("getValue", feed="chart", pointer="items/id=5/rank") == 4
    call("getValue", 404, feed="tide", pointer="depth")
    assert len(call("getHistory", feed="tide", path="height")["points"]) == 2
    assert call("getCurves", feed="tide")["curves"][0]["levels"] == [2]
    assert call("getDiff", feed="chart")["changes"]
    call("getDiff", 410, feed="tide", until="2001-01-01")
    assert set(call("getMarks", feed="tide")) == {"provider", "url"}

    origin["/cover1"] = b"\x89PNG\r\n\x1a\n"
    call("getArtwork", feed="chart", id=1)
    call("getArtwork", 502, feed="chart", id=2)
    call("getArtwork", 404, feed="chart", id=9)
    call("translate", 502, text="tide", to="fr")
    origin["/translate"] = {"translatedText": "marée"}
    call("translate", text="tide", to="fr")

    for name in ("pauseFeed", "resetFeed", "resumeFeed"):
        call(name, feed="broken")
    assert call("testSink", sink="nothing")["taken"]
    call("reload")
    daemon.config.write_text("mistake")
    call("reload", 422)

    origin["/tide"] = Reply(status=429, headers={"Retry-After": "600"})
    call("refreshFeed", feed="tide")
    call("refreshFeed", 429, feed="tide")
    status = call("getStatus")
    assert status["holds"] and status["budgets"]
    call("getMetrics")

    described = {(name, code) for name, (*_, operation) in OPERATIONS.items() for code in operation["responses"]}
    assert {(name, code) for name, code in described if code != "default"} <= call.seen


def test_a_stream_carries_events(daemon):
    with daemon.open("GET", "/v1/events", {"Accept": "text/event-stream", "Last-Event-ID": "1"}) as response:
        assert response.getheader("Content-Type") in OPERATIONS["getEvents"][2]["responses"]["200"]["content"]
        event = json.loads(next(line for line in response if line.startswith(b"data:")).removeprefix(b"data:"))
    validate(event, {"$ref": "#/components/schemas/Event"})
    assert event["id"] == 2


def test_each_route_takes_just_the_described_parameters(daemon):
    call = Client(daemon)
    for name, (method, path, operation) in OPERATIONS.items():
        if method == "GET":
            places = dict.fromkeys(re.findall(r"{(\w+)}", path), "tide")
            takes = re.search(r"This route takes (.*)\.", call(name, 400, unknown=1, **places)["detail"])[1]
            described = {
                each["name"] for each in map(resolved, operation.get("parameters", [])) if each["in"] == "query"
            }
            assert set(takes.split(", ")) - {"none"} == described, name


def test_the_examples_in_the_docs_fit_the_schemas():
    snapshot, event = re.findall(r"```json\n(.*?)```", (ROOT / "docs/events.md").read_text(), re.DOTALL)
    validate(json.loads(snapshot), {"$ref": "#/components/schemas/Snapshot"})
    validate(json.loads(event), {"$ref": "#/components/schemas/Event"})
