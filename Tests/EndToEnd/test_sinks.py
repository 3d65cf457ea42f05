import contextlib
import itertools
import json
import shutil
import signal
import socket
import subprocess
import sys

import pytest
from harness import Reply, eventually, feed, free_port


def sink(name, kind, *lines):
    return "\n".join([f"[sinks.{name}]", f'type = "{kind}"', *lines, ""])


def webhook(name, url, *lines):
    return sink(name, "webhook", f'url = "{url}"', *lines)


@pytest.fixture
def counter(origin):
    """The config of a feed that changes with each poll."""
    values = itertools.count()
    origin["/"] = lambda _: {"v": next(values)}
    return feed("it", origin.url)


def ids(requests):
    return [json.loads(request.body)["id"] for request in requests]


def test_a_webhook_gets_every_event_in_order_after_an_outage_and_a_kill(origin, counter, start):
    origin["/flaky"], origin["/sound"] = Reply(status=503), Reply()
    daemon = start(counter + webhook("flaky", f"{origin.url}/flaky") + webhook("sound", f"{origin.url}/sound"))
    daemon.settled("it"), daemon.refresh("it"), daemon.refresh("it")
    eventually(lambda: ids(origin.seen("/sound")) == [1, 2, 3])
    assert set(ids(origin.seen("/flaky"))) == {1}
    daemon.kill()
    origin.requests.clear()
    origin["/flaky"] = Reply()
    daemon.start()
    eventually(lambda: ids(origin.seen("/flaky")) == [1, 2, 3])
    assert origin.seen("/flaky")[2].headers["Pollerd-Event-Id"] == "3"


def test_a_4xx_skips_the_event_and_a_new_sink_starts_at_the_newest(origin, counter, start):
    origin["/hook"] = lambda request: Reply(status=400 if ids([request]) == [2] else 200)
    daemon = start(counter)
    daemon.settled("it")
    daemon.reload(counter + webhook("hook", f"{origin.url}/hook"))
    daemon.refresh("it"), daemon.refresh("it")
    eventually(lambda: ids(origin.seen("/hook")) == [2, 3])
    eventually(lambda: "sink hook: skipped event 2: HTTP 400" in daemon.stderr.read_text())


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"message": "no such channel"}, "no such channel"),
        ({"error": {"message": "no such\x1b\nchannel"}}, "no such channel"),
        ({"code": 7}, '{"code":7}'),
        ("channel_not_found\n", "channel_not_found"),
        ("<html><body><h1>Bad</h1><p>request</p></body></html>", "Bad request"),
        ("Cannot POST /T0/B0/k3y as header-secret", "Cannot POST *** as ***"),
        ("x" * 195 + "header-secret" + "y" * 9000, "x" * 195 + "***y…"),
    ],
    ids=["json", "nested", "other-json", "text", "html", "secrets", "long"],
)
def test_a_skip_shows_in_status_and_metrics_with_the_receivers_reason(origin, counter, start, body, reason):
    def status():
        return daemon.get("/v1/status")["sinks"][1]

    origin["/T0/B0/k3y"] = Reply(body, 400)
    daemon = start(counter + webhook("hook", f"{origin.url}/T0/B0/k3y", 'headers.Authorization = "Key header-secret"'))
    skip = eventually(lambda: status()["last_skip"])
    assert (skip["event_id"], skip["reason"], skip["ongoing"]) == (1, f"HTTP 400: {reason}", True)
    said = daemon.cli("status").stderr
    assert "sink hook has skipped 1 event" in said and reason in said
    assert b'pollerd_sink_skipped_events_total{sink="hook"} 1\n' in daemon.get("/metrics")
    origin["/T0/B0/k3y"] = Reply()
    daemon.refresh("it")
    eventually(lambda: status()["cursor"] == 2)
    assert (status()["skipped"], status()["last_skip"]["ongoing"]) == (1, False)


def test_each_sink_gets_its_own_part_of_a_large_event_in_order(origin, start):
    def document(value):
        return {side: {f"key{number}": value for number in range(4000)} for side in ("left", "right")}

    origin["/"] = document(0)
    config = feed("it", origin.url)
    parts = {"left": "left", "left-too": "left", "right": "right", "none": "elsewhere"}
    for name, path in parts.items():
        origin[f"/{name}"] = Reply()
        config += webhook(name, f"{origin.url}/{name}", f'paths = ["{path}"]')
    daemon = start(config)
    daemon.settled("it")
    for value in 1, 2:
        origin["/"] = document(value)
        daemon.refresh("it")
    eventually(lambda: all(sink["cursor"] == 3 for sink in daemon.get("/v1/status")["sinks"]))
    assert ids(origin.seen("/none")) == [1]
    for name in "left", "left-too", "right":
        assert ids(origin.seen(f"/{name}")) == [1, 2, 3]
        changes = json.loads(origin.seen(f"/{name}")[2].body)["changes"]
        assert [change["path"] for change in changes] == [f"/{parts[name]}/key{number}" for number in range(4000)]


@pytest.mark.parametrize("kind", ["exec", "webhook"])
def test_sinks_that_wait_share_one_copy_of_a_large_event(origin, start, kind):
    origin["/"] = ["x" * 1000] * 20_000
    failing = {"exec": 'command = ["false"]', "webhook": f'url = "http://127.0.0.1:{free_port()}"'}[kind]
    daemon = start(feed("it", origin.url) + "".join(sink(f"s{number}", kind, failing) for number in range(50)))
    eventually(lambda: all(sink["error"] or sink["skipped"] for sink in daemon.get("/v1/status")["sinks"][1:]))
    with open(f"/proc/{daemon.process.pid}/status") as status:
        [peak_kilobytes] = [int(line.split()[1]) for line in status if line.startswith("VmHWM")]
    assert peak_kilobytes < 600_000


def test_formats_and_filters(origin, start):
    origin["/"] = {"price": 1, "note": "a"}
    origin["/text"] = origin["/slack"] = Reply()
    config = feed("it", origin.url, 'rules = [{ path = "price", levels = [5] }]')
    config += webhook("text", f"{origin.url}/text", 'format = "text"', 'types = ["changed"]', 'ops = ["crossed"]')
    config += webhook("slack", f"{origin.url}/slack", 'format = "slack"', 'types = ["changed"]', 'paths = ["note"]')
    daemon = start(config)
    daemon.settled("it")
    for data in {"price": 2, "note": "<!channel>"}, {"price": 6, "note": "b"}:
        origin["/"] = data
        daemon.refresh("it")
    eventually(lambda: all(sink["lag"] == 0 for sink in daemon.get("/v1/status")["sinks"]))
    [text] = [request.body.decode() for request in origin.seen("/text")]
    assert text.startswith("it: ") and "price" in text and "note" not in text
    slack = [json.loads(request.body)["text"] for request in origin.seen("/slack")]
    assert len(slack) == 2 and "&lt;!channel&gt;" in slack[0] and "price" not in slack[1]


RECORDER = """
import json, os, sys
with open(sys.argv[1], "a") as file:
    print(json.dumps({"event": json.load(sys.stdin), "env": dict(os.environ), "argument": sys.argv[2]}), file=file)
"""


def test_a_command_gets_the_event_and_a_clean_environment_with_no_shell(counter, start, tmp_path):
    record = tmp_path / "record"
    command = json.dumps([sys.executable, "-c", RECORDER, str(record), "$HOME; *"])
    daemon = start(counter + sink("run", "exec", f"command = {command}"), {"API_KEY": "private"})
    run = json.loads(eventually(lambda: record.exists() and record.read_text()))
    assert [run["event"]] == daemon.events()
    assert run["argument"] == "$HOME; *"
    assert (run["env"]["POLLERD_FEED"], run["env"]["POLLERD_EVENT_ID"]) == ("it", "1")
    assert {name for name in run["env"] if not name.startswith("POLLERD_")} == {"PATH", "LANG"}


def test_five_failed_runs_skip_the_event(counter, start, tmp_path):
    command = json.dumps(["sh", "-c", f"echo >> {tmp_path}/runs; echo no luck >&2; exit 3"])
    daemon = start(counter + sink("run", "exec", f"command = {command}"))
    eventually(lambda: "skipped event 1: sh exited with status 3 (no luck)" in daemon.stderr.read_text(), timeout=90)
    assert (tmp_path / "runs").read_text() == "\n" * 5


def test_a_commands_failure_counts_even_if_sigchld_was_ignored(counter, prepare):
    daemon = prepare(counter + sink("run", "exec", 'command = ["false"]'))
    daemon.start(preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert eventually(lambda: daemon.get("/v1/status")["sinks"][1]["error"]) == "false exited with status 1"


def test_a_command_may_read_all_of_a_large_event_or_none(origin, start, tmp_path):
    origin["/"] = ["x" * 1000] * 2000
    config = feed("it", origin.url) + sink("all", "exec", f'command = ["tee", "{tmp_path}/event"]')
    daemon = start(config + sink("none", "exec", 'command = ["true"]'))
    eventually(lambda: all(sink["cursor"] == 1 for sink in daemon.get("/v1/status")["sinks"]))
    line = (tmp_path / "event").read_text()
    assert line.endswith("\n") and [json.loads(line)] == daemon.events()
    assert [sink["skipped"] for sink in daemon.get("/v1/status")["sinks"]] == [0, 0, 0]


@contextlib.contextmanager
def mosquitto(folder, port):
    """A broker that keeps its subscribers' sessions through a restart."""
    (folder / "passwords").write_text("poller:open-sesame\n")
    subprocess.run(["mosquitto_passwd", "-U", folder / "passwords"], check=True, capture_output=True)
    settings = [f"listener {port} 127.0.0.1", f"password_file {folder}/passwords", "user root", "persistence true"]
    (folder / "broker.conf").write_text("\n".join([*settings, f"persistence_location {folder}/", ""]))
    program = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
    with subprocess.Popen([program, "-c", folder / "broker.conf"], stderr=subprocess.DEVNULL) as broker:

        def is_up():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        try:
            eventually(is_up)
            yield
        finally:
            broker.terminate()


def subscribe(port, *options):
    command = [
        "mosquitto_sub",
        "-h",
        "127.0.0.1",
        "-p",
        str(port),
        "-u",
        "poller",
        "-P",
        "open-sesame",
        "-q",
        "1",
        "-W",
        "30",
    ]
    output = subprocess.run([*command, *options], capture_output=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def test_mqtt_gets_events_through_an_outage_and_keeps_the_snapshot(counter, start, tmp_path):
    port, session = free_port(), ["-c", "-i", "reader", "-t", "home/events/#"]
    login = ['user = "poller"', 'password = "open-sesame"']
    with mosquitto(tmp_path, port):
        subscribe(port, *session, "-E")
        daemon = start(counter + sink("broker", "mqtt", f'url = "mqtt://127.0.0.1:{port}"', 'topic = "home"', *login))
        daemon.settled("it")
        eventually(lambda: daemon.get("/v1/status")["sinks"][1]["lag"] == 0)
    daemon.refresh("it"), daemon.refresh("it")
    eventually(lambda: daemon.get("/v1/status")["sinks"][1]["error"])
    with mosquitto(tmp_path, port):
        assert subscribe(port, *session, "-C", "3") == daemon.events()
        eventually(lambda: subscribe(port, "-t", "home/feeds/it", "-C", "1")[0]["data"] == {"v": 2})
