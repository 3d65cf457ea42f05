"""Runs what docs/recipes.md and docs/sinks.md tell people to copy."""

import contextlib
import json
import re
import shlex
import shutil
import subprocess
import sys
import time

from harness import POLLERD, ROOT, eventually, feed
from receivers import PASSWORD, USER, MailServer


def block(heading, language, page="recipes.md"):
    section = (ROOT / "docs" / page).read_text().split(f"\n## {heading}\n")[1]
    return re.search(f"```{language}\n(.*?)```", section, re.DOTALL)[1]


@contextlib.contextmanager
def running(command, output, **options):
    with open(output, "a") as file, subprocess.Popen(command, stdout=file, **options) as process:
        try:
            yield
        finally:
            process.kill()


def test_the_status_bar_prints_a_line_for_each_change(start, origin, tmp_path):
    origin["/paris"] = {"temperature": 12.4, "condition": "clear"}
    daemon = start(feed("paris", origin.url + "/paris"))
    daemon.settled("paris")
    command, output = [POLLERD, *shlex.split(block("A status bar", "sh"))[1:]], tmp_path / "output"
    with running(command, output, env=daemon.env | {"POLLERD_SOCKET": daemon.socket}):
        eventually(lambda: output.read_text() == block("A status bar", "text"))
        origin["/paris"] = {"temperature": 9, "condition": "rain"}
        daemon.restart().refresh("paris")
        eventually(lambda: output.read_text().endswith("\n9° rain\n"))


def local(config, origin):
    """The recipe, with each feed's `url` at the origin's `/NAME`."""
    config = re.sub(r'^url = "https://.*\n', "", config, flags=re.MULTILINE)
    return re.sub(r"^\[feeds\.(.+)]$", rf'\g<0>\nurl = "{origin.url}/\1"', config, flags=re.MULTILINE)


def credentials(folder, **values):
    """The environment of a daemon that has these."""
    for name, value in values.items():
        (folder / f"pollerd_{name.replace('_', '-')}").write_text(value + "\n")
    return {"CREDENTIALS_DIRECTORY": str(folder)}


def ecb(**rates):
    cubes = "".join(f'<Cube currency="{currency}" rate="{rate}"/>' for currency, rate in rates.items())
    return f'<Envelope><Cube><Cube time="2026-12-24">{cubes}</Cube></Cube></Envelope>'


def test_the_phone_is_told_only_of_the_crossing(start, origin, tmp_path):
    origin["/euro"], origin["/topic"] = ecb(USD=1.1617), "ok"
    daemon = start(local(block("A phone alert", "toml"), origin), credentials(tmp_path, ntfy_url=f"{origin.url}/topic"))
    daemon.settled("euro")
    for rate in (1.1669, 1.1711):
        origin["/euro"] = ecb(USD=rate)
        daemon.refresh("euro")
    (alert,) = eventually(lambda: origin.seen("/topic"))
    assert alert.body.decode() == block("A phone alert", "text").strip()


def zone_where(moment, hour):
    """A value of `TZ` in which `moment`, in seconds since 1970, is at that hour exactly."""
    behind = (moment - hour * 3600) % 86400
    return f"ZZZ{behind // 3600}:{behind // 60 % 60:02}:{behind % 60:02}"


def test_the_traveller_sleeps_and_then_gets_the_digest_and_the_alert(prepare, origin, tmp_path):
    def weather(temperature, code, low=3):
        now = 1_800_014_400
        hours = {
            "time": [now + 3600 * n for n in range(1, 49)],
            "temperature_2m": [low] * 48,
            "precipitation": [0] * 48,
        }
        return {"current": {"time": now, "temperature_2m": temperature, "weather_code": code}, "hourly": hours}

    def sinks():
        return daemon.get("/v1/status")["sinks"][1:]

    heading = "A morning digest, and silence at night"
    origin["/home"], origin["/tokyo"], origin["/yen"] = weather(9, 3), weather(4, 0), ecb(JPY=184.6)
    origin["/topic"] = "ok"
    # With no zone of its own the recipe goes by TZ, through which this test sets the time of day.
    config = local(block(heading, "toml"), origin).replace('timezone = "Asia/Tokyo"\n', "")
    daemon = prepare(config, credentials(tmp_path, ntfy_url=f"{origin.url}/topic"))
    daemon.env["TZ"] = zone_where(int(time.time()), hour=2)
    daemon.start()
    for name in "home", "tokyo", "yen":
        daemon.settled(name)
    origin["/tokyo"], origin["/yen"] = weather(4, 0, low=-2), ecb(JPY=186.1)
    daemon.refresh("tokyo"), daemon.refresh("yen")
    assert [event["type"] for event in daemon.events()[3:]] == ["alert", "changed"]
    assert all(sink["waits_until"] for sink in sinks()) and not origin.seen("/topic")

    daemon.kill()
    daemon.env["TZ"] = zone_where(int(time.time()) + 1, hour=7)
    daemon.start()
    eventually(lambda: all(sink["lag"] == 0 for sink in sinks()))
    alert, digest = sorted(origin.seen("/topic"), key=lambda request: len(request.body))
    assert digest.body.decode() == block(heading, "text").strip()
    assert alert.body.startswith(b"tokyo: frost") and alert.headers["Priority"] == "4"


def test_the_rate_alert_and_its_end_come_by_mail(start, origin, tmp_path):
    heading = "A rate alert by mail"
    origin["/euro"] = ecb(USD=1.1617)
    with MailServer(tmp_path, "starttls") as server:
        config = local(block(heading, "toml"), origin).replace("smtp://mail.example.org:587", server.url)
        config = config.replace('user = "me@example.org"', f'user = "{USER}"') + f'tls.ca = "{server.ca}"\n'
        assert server.url in config
        daemon = start(config, credentials(tmp_path, smtp=PASSWORD))
        daemon.settled("euro")
        for rate in 1.1669, 1.1711, 1.165, 1.175, 1.155:
            origin["/euro"] = ecb(USD=rate)
            daemon.refresh("euro")
        eventually(lambda: daemon.get("/v1/status")["sinks"][1]["lag"] == 0)
    assert [message["Subject"] for message in server.messages] == block(heading, "text").splitlines()
    assert [message["Importance"] for message in server.messages] == ["high", None]


def test_each_new_item_with_a_keyword_comes_with_its_link(start, origin, tmp_path):
    def publish(*titles):
        items = [
            f"<item><title>{title}</title><link>https://news.example/{number}</link>"
            f"<description>About {title}</description></item>"
            for number, title in enumerate(titles)
        ]
        origin["/news"] = f"<rss><channel>{''.join(items)}</channel></rss>"

    publish("Old Rust news")
    origin["/topic"] = "ok"
    config = local(block("Each new item that mentions a keyword", "toml"), origin)
    daemon = start(config, credentials(tmp_path, ntfy_url=f"{origin.url}/topic"))
    daemon.settled("news")
    publish("Old Rust news", "Rust 2 is out", "In trust we thrust", "Tuning Postgres")
    daemon.refresh("news")
    eventually(lambda: daemon.get("/v1/status")["sinks"][1]["lag"] == 0)
    assert [(post.headers["Title"], post.body, post.headers["Click"]) for post in origin.seen("/topic")] == [
        ("Rust 2 is out", b"About Rust 2 is out", "https://news.example/1"),
        ("Tuning Postgres", b"About Tuning Postgres", "https://news.example/3"),
    ]


def test_the_label_hears_of_its_new_entry_with_the_cover(start, origin, tmp_path):
    def song(number, name, artist):
        links = {"url": f"https://music.example/{number}", "artworkUrl100": f"https://music.example/{number}.jpg"}
        return {"id": str(number), "name": name, "artistName": artist, **links}

    heading = "A new chart entry, with its cover"
    old, rival, new = song(1, "Old", "The Tides"), song(2, "Rival", "Others"), song(3, "Paper Orbit", "Ana Sol")
    origin["/chart-us"] = origin["/chart-gb"] = {"feed": {"results": [old]}}
    origin["/hook"] = {}
    daemon = start(local(block(heading, "toml"), origin), credentials(tmp_path, discord_url=f"{origin.url}/hook"))
    daemon.settled("chart-us"), daemon.settled("chart-gb")
    origin["/chart-gb"] = {"feed": {"results": [rival, new, old]}}
    daemon.refresh("chart-gb")
    eventually(lambda: daemon.get("/v1/status")["sinks"][1]["lag"] == 0)
    ((embed,),) = [json.loads(request.body)["embeds"] for request in origin.seen("/hook")]
    assert [embed["title"], embed["description"]] == block(heading, "text").splitlines()
    assert (embed["url"], embed["thumbnail"]["url"]) == (new["url"], new["artworkUrl100"])


def test_the_reader_resumes_after_its_restart_the_daemons_and_a_wipe(start, origin, tmp_path):
    origin["/tide"] = {"height": 0}
    daemon = start(feed("tide", origin.url + "/tide"))
    script, cursor, output = tmp_path / "reader.py", tmp_path / "cursor.json", tmp_path / "output"
    script.write_text(block("A reader that resumes", "python"))
    command = [sys.executable, script, daemon.socket, cursor]

    def change(height):
        origin["/tide"] = {"height": height}
        daemon.refresh("tide")

    def wait_for(event_id):
        eventually(lambda: cursor.exists() and json.loads(cursor.read_text())["after"] == event_id)

    with running(command, output):
        wait_for(1)
        change(1)
        wait_for(2)
    change(2)
    with running(command, output):
        wait_for(3)
        daemon.restart()
        change(3)
        wait_for(4)
        daemon.kill()
        shutil.rmtree(daemon.state)
        daemon.start()
        wait_for(1)
    lines = output.read_text().splitlines()
    assert [line.split()[0] for line in lines] == ["1", "2", "3", "4", "1"]
    assert lines[3] == "4 tide: height 2 → 3"


def test_the_metrics_are_all_documented_and_the_alerts_are_valid(start, origin, tmp_path):
    served = set(re.findall(r"# TYPE (\w+)", start(feed("tide", origin.url)).get("/metrics").decode()))
    of_a_shared_store = {"pollerd_role", "pollerd_active"}
    assert set(re.findall(r"pollerd_\w+", (ROOT / "docs/sinks.md").read_text())) == served | of_a_shared_store
    (tmp_path / "rules.yaml").write_text(block("Metrics", "yaml", page="sinks.md"))
    subprocess.run(["promtool", "check", "rules", tmp_path / "rules.yaml"], check=True)
