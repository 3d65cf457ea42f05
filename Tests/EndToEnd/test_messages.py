"""Messages for people, through a real daemon. Tests/NotifyingTests has the timetables, in virtual time."""

import itertools
import json
import os
import random
import sys
import threading
import time

import pytest
from brokers import Mosquitto
from harness import Reply, eventually, feed, free_port
from receivers import ntfy_server
from test_sinks import RECORDER, sink, webhook


def stories(*numbers):
    return [{"id": n, "title": f"Story {n}", "url": f"https://news.example/{n}"} for n in numbers]


@pytest.fixture
def news(origin, start):
    """`news(sinks, *items)` gives a daemon whose feed has just gained those items."""

    def make(sinks, *items):
        origin["/"] = []
        daemon = start(feed("news", origin.url) + sinks)
        daemon.settled("news")
        origin["/"] = list(items)
        daemon.refresh("news")
        return daemon

    return make


@pytest.fixture
def ntfy(tmp_path):
    with ntfy_server(tmp_path) as server:
        yield server


@pytest.mark.parametrize("title", ["Plain", "Björk 😀 " * 15 + "end", "=?UTF-8?Q?x?=", "a\r\nPriority: 5"])
def test_ntfy_itself_understands_each_part(ntfy, news, title):
    item = stories(1)[0] | {"title": title, "artwork": "https://news.example/é.jpg", "text": "é" * 5000}
    templates = ['each = "change"', 'title = "{item.title}"', 'message = "{item.text}"']
    news(webhook("phone", ntfy.url, 'format = "ntfy"', *templates), item)
    (message,) = eventually(ntfy.messages)
    assert message["title"] == title.replace("\r\n", " ") and "priority" not in message
    assert message["click"] == "https://news.example/1"
    assert message["attachment"]["url"] == "https://news.example/%C3%A9.jpg"
    assert message["message"].startswith("é" * 1900) and message["message"].endswith("…")


def test_an_outage_of_many_feeds_is_one_message_and_its_end_another(ntfy, origin, start):
    origin["/"] = {"v": 1}
    names = [f"f{number}" for number in range(200)]
    config = "".join(feed(name, origin.url, "fail_after = 1") for name in names)
    daemon = start(config + webhook("phone", ntfy.url, 'format = "ntfy"'))
    eventually(lambda: daemon.get("/v1/status")["feeds"]["ok"] == 200)
    for count, reply in enumerate([Reply(status=500), {"v": 1}], 1):
        origin["/"] = reply
        for name in names:
            daemon.refresh(name)
        eventually(lambda count=count: len(ntfy.messages()) == count, timeout=90)
    eventually(lambda: daemon.get("/v1/status")["sinks"][1]["lag"] == 0)
    assert [message["title"] for message in ntfy.messages()] == ["200 feeds are failing", "200 feeds have recovered"]


def test_discord_and_telegram_get_their_own_forms_and_a_dead_sink_delays_neither(origin, news):
    origin["/api/webhooks/1/k3y"] = origin["/bot1:k3y/sendMessage"] = {"ok": True}
    config = webhook("dead", f"http://127.0.0.1:{free_port()}/x", 'format = "ntfy"')
    config += webhook("discord", f"{origin.url}/api/webhooks/1/k3y?thread_id=5", 'format = "discord"')
    config += webhook("telegram", f"{origin.url}/bot1:k3y", 'format = "telegram"', 'chat = "@mine"')
    news(config, stories(1)[0] | {"artwork": "https://news.example/1.jpg"})
    (discord,) = eventually(lambda: origin.seen("/api/webhooks/1/k3y"))
    assert discord.query == {"thread_id": "5", "wait": "true"}
    (embed,) = json.loads(discord.body)["embeds"]
    assert embed.pop("timestamp") and embed == {
        "title": "news",
        "description": 'news: new "Story 1"',
        "url": "https://news.example/1",
        "thumbnail": {"url": "https://news.example/1.jpg"},
    }
    (telegram,) = eventually(lambda: origin.seen("/bot1:k3y/sendMessage"))
    assert json.loads(telegram.body) == {
        "chat_id": "@mine",
        "text": '<b>news</b>\nnews: new "Story 1"\n<a href="https://news.example/1">news.example</a>',
        "parse_mode": "HTML",
        "link_preview_options": {"url": "https://news.example/1.jpg"},
    }


def test_a_kill_among_one_events_messages_repeats_only_the_one_in_flight(origin, news):
    killed = threading.Event()
    origin["/hook"] = lambda _: Reply() if len(origin.seen("/hook")) != 3 or killed.wait(30) else None
    daemon = news(webhook("hook", f"{origin.url}/hook", 'format = "ntfy"', 'each = "change"'), *stories(1, 2, 3, 4, 5))
    eventually(lambda: len(origin.seen("/hook")) == 3)
    daemon.kill()
    killed.set()
    daemon.start()
    eventually(lambda: daemon.get("/v1/status")["sinks"][1]["lag"] == 0)
    assert [request.headers["Click"][-1] for request in origin.seen("/hook")] == list("123345")


def test_kills_at_random_moments_lose_and_reorder_no_message(origin, start):
    def delivered(path):
        """The changes that came, less each message that repeats the one before it."""
        messages = itertools.groupby(origin.seen(path), lambda request: request.body)
        bodies = [json.loads(body) for body, _ in messages]
        return [change for body in bodies for event in body.get("events", [body]) for change in event["changes"]]

    counter = itertools.count()
    origin["/"] = lambda _: dict.fromkeys("abcde", next(counter))
    config = feed("it", origin.url, every="100ms")
    keys = {"each": 'each = "change"', "batch": 'batch = "150ms"'}
    for name, key in keys.items():
        origin[f"/{name}"] = lambda _: time.sleep(0.01) or Reply()
        config += webhook(name, f"{origin.url}/{name}", key, 'types = ["changed"]')
    daemon = start(config)
    for _ in range(int(os.environ.get("POLLERD_KILLS", 15))):
        time.sleep(random.uniform(0, 0.4))
        daemon.restart()
    daemon.post("/v1/feeds/it/pause")
    eventually(lambda: all(sink["lag"] == 0 for sink in daemon.get("/v1/status")["sinks"]))
    changes = [change for event in daemon.events() for change in event.get("changes", [])]
    assert changes and delivered("/each") == delivered("/batch") == changes


def test_a_batch_waits_through_a_kill_and_a_command_gets_it_as_a_list(origin, news, tmp_path):
    record = tmp_path / "record"
    command = json.dumps([sys.executable, "-c", RECORDER, str(record), ""])
    daemon = news(sink("run", "exec", f"command = {command}", 'batch = "1h"', 'message = "{type}"'), *stories(1))
    assert eventually(lambda: daemon.restart().get("/v1/status")["sinks"][1]["waits_until"])
    daemon.reload(daemon.config.read_text().replace('batch = "1h"', 'batch = "1ms"'))
    run = json.loads(eventually(lambda: record.exists() and record.read_text()))
    assert run["event"] == {"events": daemon.events()}
    assert run["env"]["POLLERD_TYPE"] == "batch"
    assert run["env"]["POLLERD_MESSAGE"] == "news: initial\nnews: changed\nhttps://news.example/1"


def test_sinks_that_word_a_large_event_take_turns_with_it(origin, start):
    origin["/"] = ["x" * 1000] * 20_000
    url = f"http://127.0.0.1:{free_port()}"
    daemon = start(feed("it", origin.url) + "".join(webhook(f"s{n}", url, 'batch = "1ms"') for n in range(30)))
    eventually(lambda: all(sink["error"] for sink in daemon.get("/v1/status")["sinks"][1:]), timeout=90)
    with open(f"/proc/{daemon.process.pid}/status") as status:
        [peak_kilobytes] = [int(line.split()[1]) for line in status if line.startswith("VmHWM")]
    assert peak_kilobytes < 600_000


def test_the_test_command_sends_the_latest_event_a_chosen_one_or_a_sample(origin, news):
    origin["/hook"] = "thanks"
    config = webhook("hook", f"{origin.url}/hook", 'format = "ntfy"', 'batch = "1h"')
    daemon = news(config + webhook("rare", f"{origin.url}/hook", 'format = "ntfy"', 'alerts = "frost"'), *stories(1))
    assert daemon.cli("test", "hook").stdout == "hook took event 2: HTTP 200: thanks\n"
    chosen = daemon.cli("test", "hook", "--event", 1)
    assert "took event 1" in chosen.stdout and "would leave event 1 out" in chosen.stderr
    assert "took a sample" in daemon.cli("test", "rare").stdout
    texts = [request.body.decode() for request in origin.seen("/hook")]
    assert texts == ['news: new "Story 1"', "news: 0 items", "news: a test of the sink rare"]
    assert origin.seen("/hook")[2].headers["Priority"] == "4"
    assert daemon.get("/v1/status")["sinks"][1]["lag"] == 1
    for arguments, cause in (["hok"], 'Did you mean "hook"?'), (["hook", "--event", 99], "no event 99"):
        refused = daemon.cli("test", *arguments)
        assert refused.returncode == 1 and cause in refused.stderr


def test_the_test_command_shows_a_refusal_or_the_message_and_no_secret(origin, news):
    path = "/bot123456:secret-token/sendMessage"
    origin[path] = Reply({"ok": False, "description": f"No chat for {path}"}, 403)
    keys = ['format = "telegram"', "chat = 5", 'digest = "@yearly"', 'headers.X-Key = "secret-header"']
    daemon = news(webhook("bot", origin.url + path, *keys), *stories(1))
    dry = daemon.cli("test", "bot", "--dry-run")
    assert "its digest" in dry.stderr and "Story 1" in dry.stdout and not origin.seen(path)
    refused = daemon.cli("test", "bot")
    assert refused.returncode == 1 and "did not take its digest: HTTP 403: No chat for ***" in refused.stderr
    printed = daemon.cli("check", "--config", daemon.config, "--print").stdout
    assert "[sinks.bot]" in printed and "secret-" not in dry.stdout + refused.stderr + printed


def test_the_test_command_reaches_a_command_and_a_broker(news, tmp_path):
    broker = Mosquitto(tmp_path)
    broker.start()
    try:
        config = sink("run", "exec", 'command = ["true"]')
        daemon = news(config + sink("home", "mqtt", f'url = "mqtt://127.0.0.1:{broker.port}"'), *stories(1))
        assert daemon.cli("test", "run").stdout == "run took event 2: true exited with status 0\n"
        assert json.loads(daemon.cli("test", "home", "--json").stdout)["taken"]
        assert json.loads(daemon.cli("test", "home", "--dry-run").stdout) == daemon.events()[1]
    finally:
        broker.stop()


def test_a_bots_token_is_masked_when_it_is_quoted_bare(start, origin):
    origin["/bot12:AAHsecret99/sendMessage"] = Reply({"description": "no bot 12:AAHsecret99"}, 404)
    daemon = start(webhook("chat", origin.url + "/bot12:AAHsecret99", 'format = "telegram"', "chat = 5"))
    result = daemon.cli("test", "chat")
    assert "no bot" in result.stderr and "AAHsecret99" not in result.stderr


def test_a_feed_that_joins_a_glob_leaves_the_delivery_under_way_alone(start, origin):
    released = threading.Event()
    origin["/"], origin["/hook"] = {}, lambda _: released.wait(30) and "ok"
    config = feed("c-1", origin.url) + webhook("hook", origin.url + "/hook", 'feeds = ["c-*"]')
    daemon = start(config)
    eventually(lambda: origin.seen("/hook"))
    daemon.reload(config + feed("c-2", origin.url))
    released.set()
    eventually(lambda: json.loads(origin.seen("/hook")[-1].body)["feed"] == "c-2")
    assert len(origin.seen("/hook")) == 2


def test_check_warns_of_a_message_that_would_hide_an_alert(prepare, origin):
    config = feed("it", origin.url, 'alerts = ["stale"]') + webhook(
        "hook", origin.url, 'format = "text"', 'message = "now {data.v}"'
    )
    for more, warns in (("", True), ('types = ["alert"]', False)):
        daemon = prepare(config + more)
        assert ("read alike" in daemon.cli("check", "--config", daemon.config).stderr) == warns
