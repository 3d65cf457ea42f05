"""Runs what docs/recipes.md and docs/sinks.md tell people to copy."""

import contextlib
import json
import re
import shlex
import shutil
import subprocess
import sys

from harness import POLLERD, ROOT, eventually, feed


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
    assert set(re.findall(r"pollerd_\w+", (ROOT / "docs/sinks.md").read_text())) == served
    (tmp_path / "rules.yaml").write_text(block("Metrics", "yaml", page="sinks.md"))
    subprocess.run(["promtool", "check", "rules", tmp_path / "rules.yaml"], check=True)
