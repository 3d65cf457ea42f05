"""Each command that answers once, against a running daemon."""

import base64
import csv
import io
import json
import os
import pty
import re
import shlex
import signal
import subprocess
import termios
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from harness import ENVIRONMENT, POLLERD, Reply, answering_once, eventually, feed, pollerd

SONGS = [
    {"id": "7", "rank": 1, "name": "Été", "artist": "Zoë", "url": "https://songs.example/7"},
    {"id": "8", "rank": 2, "name": "夜に駆ける", "artist": "Bo", "url": "https://songs.example/8"},
    {"id": "9", "rank": 3, "name": "Ash", "artist": "Zoe", "url": "https://songs.example/9"},
]


def output(result):
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def complaint(result, status=1):
    assert (result.returncode, result.stdout) == (status, ""), result.stderr
    return result.stderr


def on_terminal(daemon, *arguments, columns=80, env=None):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    env = ENVIRONMENT | {"POLLERD_SOCKET": daemon.socket, "TERM": "xterm", "NO_COLOR": ""} | (env or {})
    subprocess.run([POLLERD, *arguments], stdout=theirs, stderr=theirs, env=env, timeout=60)
    os.write(theirs, b"\0")
    text = b""
    while not text.endswith(b"\0"):
        text += os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    return text[:-1].decode().replace("\r\n", "\n")


@pytest.fixture
def serve(origin, start):
    """`serve(name=reply)` gives a daemon that has polled a json feed for each reply."""

    def make(*lines, **replies):
        for name, reply in replies.items():
            origin[f"/{name}"] = reply
        daemon = start("".join(feed(name, f"{origin.url}/{name}", *lines) for name in replies))
        for name in replies:
            daemon.settled(name)
        return daemon

    return make


def test_status(serve):
    daemon = serve(good={"t": 12.4}, broken=Reply(status=500))
    lines = output(daemon.cli("status")).splitlines()
    rows = {cells[0]: cells for cells in (re.split(" {2,}", line) for line in lines)}
    assert rows["FEED"] == ["FEED", "STATE", "VALUE", "CHECKED", "CHANGED", "NEXT", "PROBLEM"]
    assert rows["good"][1] == "ok" and "12.4" in rows["good"][2] and rows["good"][5].endswith("every 1h")
    assert rows["broken"][1].startswith("failing") and rows["broken"][4] == "never" and "500" in rows["broken"][6]
    assert sorted(output(daemon.cli("status", "--names")).split()) == ["broken", "good"]
    assert re.search(r"^error +.*500", output(daemon.cli("status", "broken")), re.M)
    both = json.loads(output(daemon.cli("status", "--json")))
    assert both["daemon"]["feeds"]["failing"] == 1 and len(both["feeds"]) == 2


def test_status_of_more_feeds_than_fit_in_one_piece(origin, start):
    origin["/"] = "1"
    daemon = start("".join(feed(f"f{number}", origin.url + "/") for number in range(600)))
    assert len(set(output(daemon.cli("status", "--names")).split())) == 600


def test_get_paths(serve):
    daemon = serve(euro='{"base": "EUR", "rates": {"USD": 1.10, "BIG": 12345678901234567890.5}}', nothing="null")
    assert output(daemon.cli("get", "euro", "/rates/USD")) == "1.10\n"
    assert output(daemon.cli("get", "euro", "rates.BIG")) == "12345678901234567890.5\n"
    assert output(daemon.cli("get", "euro", "base")) == "EUR\n"
    assert output(daemon.cli("get", "euro", "base", "--json")) == '"EUR"\n'
    assert output(daemon.cli("get", "euro")).splitlines()[:2] == ["base       EUR", "rates.USD  1.10"]
    assert output(daemon.cli("get", "euro", "--format", "{base} {rates.USD:.1}")) == "EUR 1.1\n"
    assert output(daemon.cli("get", "nothing")) == "null\n"
    assert 'did you mean "USD"' in complaint(daemon.cli("get", "euro", "rates.UDS"))
    assert '"euro"' in complaint(daemon.cli("get", "eruo"))


def test_get_lists(serve):
    daemon = serve(songs={"items": SONGS})

    def ids(*options):
        return [item["id"] for item in json.loads(output(daemon.cli("get", "songs", "--json", *options)))]

    assert ids("--search", "ZOE") == ["7", "9"]
    assert ids("--where=@.rank <= 2", "--sort", "-rank") == ["8", "7"]
    assert ids("--sort", "name", "-n1") == ["9"]
    assert ids("--search", "nobody") == []
    assert output(daemon.cli("get", "--format", "{rank}. {name}", "--limit=1", "--", "songs")) == "1. Été\n"
    assert output(daemon.cli("get", "songs", "/items/id=9/name")) == "Ash\n"


def test_a_terminal_gets_a_table_that_fits_and_colour_unless_refused(serve):
    daemon = serve(songs={"items": SONGS})
    plain = on_terminal(daemon, "get", "songs", columns=30, env={"NO_COLOR": "1"})
    assert plain.splitlines()[:3] == [
        "RANK  NAME        ARTIST  ID",
        "   1  Été         Zoë     7",
        "   2  夜に駆ける  Bo      8",
    ]
    assert "\x1b[1mRANK" in on_terminal(daemon, "get", "songs")
    assert "\x1b" not in output(daemon.cli("get", "songs"))


@pytest.mark.parametrize(
    "command",
    ["status", "get a", "get a t", "get a --json", "get a --format {t}", "events", "history a t", "compare a a"],
)
def test_feed_text_sends_no_escape_codes(serve, command):
    daemon = serve(a={"t": "\x1b]0;x\x07\x9b2Jmarker"})
    text = on_terminal(daemon, *command.split(), columns=200, env={"NO_COLOR": "1"})
    assert "marker" in text and not re.search("[\x1b\x07\x9b]", text)


def test_get_without_data_or_with_stale_data(serve):
    daemon = serve('stale_after = "100ms"', old={"t": 1}, broken=Reply(status=500))
    assert re.search("no data yet.*500", complaint(daemon.cli("get", "broken")))
    eventually(lambda: daemon.snapshot("old")["stale"])
    assert "stale" in complaint(daemon.cli("get", "old", "t", "--fresh"))
    lenient = daemon.cli("get", "old", "t")
    assert (lenient.returncode, lenient.stdout) == (0, "1\n") and "stale" in lenient.stderr


def test_get_at_a_past_time(serve, origin):
    daemon = serve(a={"t": 1})
    then = daemon.snapshot("a")["changed_at"]
    origin["/a"] = {"t": 2}
    daemon.refresh("a")
    assert output(daemon.cli("get", "a", "t", "--at", then)) == "1\n"
    assert "2020-01-01T15:00:00Z" in complaint(daemon.cli("get", "a", "--at", "2020-01-02", env={"TZ": "Asia/Tokyo"}))


def test_events(serve, origin):
    daemon = serve(a={"t": 0}, b={"t": 0})
    for value in range(1, 21):
        origin["/a"] = {"t": value}
        daemon.refresh("a")
    stored = daemon.events()

    def events(*options):
        return [json.loads(line) for line in output(daemon.cli("events", "--json", *options)).splitlines()]

    assert events() == events("--since", "1h", "--feed", "a", "--feed", "b") == stored
    assert events("--after", 20) == events("-n", 2) == stored[-2:]
    assert events("--feed", "b", "-n", 2) == [event for event in stored if event["feed"] == "b"]
    assert events("--type", "initial") == stored[:2]
    assert events("--since", "2999-01-01") == []
    assert 'Did you mean "a"' in complaint(daemon.cli("events", "--feed", "aa"))
    assert "newest is 22" in complaint(daemon.cli("events", "--after", 99))

    local = datetime.fromisoformat(stored[-1]["time"]).astimezone(UTC) + timedelta(hours=9)
    line = output(daemon.cli("events", "-n", 1, env={"TZ": "Asia/Tokyo"}))
    assert line == f"{local:%Y-%m-%d %H:%M:%S}  #22   {stored[-1]['summary']}\n"

    daemon.reload(feed("a", origin.url + "/a"))
    assert len(events("--feed", "b")) == 1


def test_history(serve, origin):
    daemon = serve(a={"t": -1.5, "note": "=1+1"})
    for data in [{"t": 3, "note": "a,b"}, {"note": "a,b"}, {"t": 2, "note": "a,b"}]:
        origin["/a"] = data
        daemon.refresh("a")

    def column(path):
        return [row["value"] for row in csv.DictReader(io.StringIO(output(daemon.cli("history", "a", path, "--csv"))))]

    assert column("t") == ["-1.5", "3", "", "2"]
    assert column("/note") == ["'=1+1", "a,b"]
    points = json.loads(output(daemon.cli("history", "a", "t", "--json")))["points"]
    assert [point.get("value") for point in points] == [-1.5, 3, None, 2]
    plot = output(daemon.cli("history", "a", "t")).splitlines()
    assert plot[0] == "a t: last 2, low -1.5, high 3, 4 points" and plot[1].startswith("   3 ┤")
    assert "last 2, low 2" in output(daemon.cli("history", "a", "t", "--since", "0s"))
    assert "last -1.5" in output(daemon.cli("history", "a", "t", "--until", points[0]["time"]))
    assert 'did you mean "note"' in complaint(daemon.cli("history", "a", "nite"))
    assert "several" in complaint(daemon.cli("history", "a", "*"), status=2)


def test_history_that_takes_several_pages(serve, origin):
    daemon = serve(a={"t": "a"})
    for letter in "bcdefg":
        for other in range(2):
            origin["/a"] = {"t": letter * 1_000_000, "other": other}
            daemon.refresh("a")
    assert daemon.get("/v1/feeds/a/history?path=t")["next"]
    points = json.loads(output(daemon.cli("history", "a", "t", "--json")))["points"]
    assert [point["value"][0] for point in points] == list("abcdefg")


def test_refresh_pause_resume_reset(serve, origin):
    daemon = serve(a={"t": 1})
    origin["/a"] = {"t": 25}
    assert "25" in output(daemon.cli("refresh", "a"))
    assert "paused" in output(daemon.cli("pause", "a")) and daemon.snapshot("a")["state"] == "paused"
    output(daemon.cli("reset", "a"))
    assert "pollerd resume a" in complaint(daemon.cli("get", "a"))
    assert json.loads(output(daemon.cli("resume", "a", "--json")))["state"] != "paused"
    origin["/a"] = Reply(status=429, headers={"Retry-After": "600"})
    eventually(lambda: daemon.cli("refresh", "a").returncode == 1)
    asked = len(origin.requests)
    assert complaint(daemon.cli("refresh", "a")) and len(origin.requests) == asked


def test_reload(serve, origin):
    daemon = serve(a="1")
    daemon.config.write_text(daemon.config.read_text() + feed("b", origin.url + "/a"))
    assert output(daemon.cli("reload")) == "reloaded 2 feeds: 1 added, 0 changed, 0 removed\n"
    daemon.config.write_text(feed("a", origin.url, "evry = 1"))
    assert complaint(daemon.cli("reload"), status=78).startswith(f"{daemon.config}:5:1: ")


def test_compare(serve):
    daemon = serve(home={"t": 12.4, "sky": "rain"}, away={"t": 12.7, "sky": "fog"})
    rows = [line.split() for line in output(daemon.cli("compare", "home", "away")).splitlines()]
    assert rows == [["home", "away", "difference"], ["t", "12.4", "12.7", "+0.3"], ["sky", "rain", "fog"]]
    values = json.loads(output(daemon.cli("compare", "away", "home", "--json")))["values"]
    assert values[0] == {"path": "/t", "first": 12.7, "second": 12.4, "difference": -0.3}


def test_convert(origin, start):
    origin["/old"] = {"base": "EUR", "date": "2026-01-02", "rates": {"USD": 2, "JPY": 161}}
    origin["/new"] = {"base": "EUR", "date": "2026-01-05", "rates": {"USD": 1.25, "GBP": 0.8}}
    daemon = start("".join(feed(name, f"{origin.url}/{name}", provider="frankfurter") for name in ["old", "new"]))
    assert daemon.settled("old")["state"] == daemon.settled("new")["state"] == "ok"
    assert output(daemon.cli("convert", "12,50", "eur", "usd")) == "12.50 EUR = 15.62 USD (new, rates of 2026-01-05)\n"
    assert output(daemon.cli("convert", "-3", "USD", "JPY")).startswith("-3.00 USD = -242 JPY (old")
    assert json.loads(output(daemon.cli("convert", 1, "EUR", "USD", "--feed", "old", "--json")))["result"] == 2
    assert '"GPB"; did you mean "GBP"' in complaint(daemon.cli("convert", 1, "EUR", "GPB"))
    assert "no one feed has both" in complaint(daemon.cli("convert", 1, "JPY", "GBP"))
    assert "ambiguous" in complaint(daemon.cli("convert", "1,234", "EUR", "USD"), status=2)

    daemon.reload(feed("new", origin.url + "/new", 'stale_after = "100ms"', provider="frankfurter"))
    eventually(lambda: daemon.snapshot("new")["stale"])
    assert "stale" in complaint(daemon.cli("convert", 1, "EUR", "USD", "--fresh"))
    daemon.reload("")
    assert "no feed has exchange rates" in complaint(daemon.cli("convert", 1, "EUR", "USD"))


def test_translate(origin, start):
    origin["/translate"] = {"translatedText": "1 + 1 & 駅\n\x1b[2Jlà"}
    daemon = start(f'[translator]\nprovider = "libretranslate"\nurl = "{origin.url}"\n')
    text = "1 + 1 & gare, 100%?"
    assert output(daemon.cli("translate", text, "--to", "ja", "--from", "fr")) == "1 + 1 & 駅\n[2Jlà\n"
    assert json.loads(output(daemon.cli("translate", text, "--to=ja", "--from=fr", "--json")))["cached"]
    (request,) = origin.requests
    assert json.loads(request.body).items() >= {"q": text, "source": "fr", "target": "ja"}.items()


def test_artwork(origin, start):
    image = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 1000
    origin["/cover"] = Reply(image, headers={"Content-Type": "image/png"})
    song = {"id": "7", "name": "Ash", "artistName": "Bo", "artworkUrl100": origin.url + "/cover"}
    origin["/chart"] = {"feed": {"results": [song]}}
    daemon = start(feed("songs", origin.url + "/chart", provider="apple-music"))
    daemon.settled("songs")
    assert daemon.cli("artwork", "songs", 7, text=False).stdout == image
    wrapped = json.loads(output(daemon.cli("artwork", "songs", 7, "--json")))
    assert (wrapped["type"], base64.b64decode(wrapped["base64"])) == ("image/png", image)
    assert "> cover.jpg" in on_terminal(daemon, "artwork", "songs", "7")
    assert '"8"' in complaint(daemon.cli("artwork", "songs", 8))


def test_check(prepare, origin):
    daemon = prepare(feed("a", origin.url, 'headers = { Key = "hunter2-hunter2", Other = { env = "UNSET_HERE" } }'))
    verdict = pollerd("check", "--config", daemon.config)
    assert (verdict.returncode, verdict.stdout) == (0, f"{daemon.config} is valid: 1 feed, 1 warning\n")
    assert "UNSET_HERE" in verdict.stderr
    printed = pollerd("check", "--config", daemon.config, "--print").stdout
    assert "[feeds.a]" in printed and "hunter2" not in printed
    daemon.config.write_text(feed("a", origin.url, "evry = 1"))
    for command in [["check", "--config", daemon.config], ["try", "a", "--config", daemon.config], daemon.arguments]:
        assert complaint(pollerd(*command), status=78).startswith(f"{daemon.config}:5:1: ")


def test_try(prepare, origin):
    rules = 'rules = [{ path = "t", min_change = 1 }, { path = "typo", quiet = true }]'
    daemon = prepare(feed("paris", origin.url + "/", 'select = "now"', rules))

    def attempt(*arguments, **options):
        return pollerd("try", "--config", daemon.config, *arguments, **options)

    assert "404" in complaint(attempt("paris"))
    assert 'did you mean "paris"' in complaint(attempt("pari"))
    origin["/"] = {"now": {"t": 1}}
    live = attempt("paris")
    assert json.loads(live.stdout) == {"t": 1} and "typo" in live.stderr

    files = []
    for value in [10, 10.6, 11.2]:
        files += ["--file", daemon.folder / f"{value}.json"]
        files[-1].write_text(json.dumps({"now": {"t": value}}))
    pairs = attempt("paris", *files)
    changes = [json.loads(line) for line in pairs.stdout.splitlines()]
    assert changes == [[], [{"op": "changed", "path": "/t", "old": 10, "new": 11.2}]]
    assert pairs.stderr.count("typo") == 1
    assert attempt("paris", "--file", "-", input='{"now": 5}').stdout == "5\n"
    assert "(parse)" in complaint(attempt("paris", "--file", "-", input="<html>"))
    assert len(origin.requests) == 2 and not daemon.state.exists()


def test_the_commands_that_demo_suggests_work_and_it_cleans_up():
    with subprocess.Popen([POLLERD, "demo"], stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as demo:
        try:
            assert "simulated" in demo.stdout.readline()
            lines = iter(demo.stdout.readline, "Changes follow. Stop with Ctrl-C.\n")
            export, *commands = [shlex.split(line) for line in lines if line.startswith("  ")]
            path = export[1].removeprefix("POLLERD_SOCKET=")
            waiting = {"paris:", "tokyo:", "euro:", "top-songs:"}
            while waiting:
                waiting -= set(demo.stdout.readline().split())
            assert len(commands) > 3
            for program, *arguments in commands:
                assert program == POLLERD
                assert output(pollerd(*arguments, "--socket", path, *["--json"] * (arguments == ["top"])))
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0 and not Path(path).parent.exists()


def test_the_socket_is_the_option_then_the_variable_then_the_users(prepare):
    daemon = prepare("")
    daemon.socket = str(daemon.folder / "pollerd/pollerd.sock")
    (daemon.folder / "pollerd").mkdir()
    daemon.start()
    missing, user = daemon.folder / "missing", {"XDG_RUNTIME_DIR": str(daemon.folder)}
    output(pollerd("status", "--json", env=user | {"POLLERD_SOCKET": ""}))
    output(pollerd("--socket", daemon.socket, "status", "--json", env={"POLLERD_SOCKET": str(missing)}))
    advice = complaint(pollerd("status", env=user | {"POLLERD_SOCKET": str(missing)}))
    assert f"no daemon is listening on {missing}" in advice and "systemctl start pollerd" in advice


def test_a_user_who_is_denied_is_told_to_join_the_group(start):
    daemon = start("")
    os.chmod(daemon.socket, 0)
    # Root is never denied, and another user may not be able to reach the binary by its path.
    with open(POLLERD, "rb") as binary:
        unprivileged = {"user": 65534, "executable": f"/proc/self/fd/{binary.fileno()}", "pass_fds": [binary.fileno()]}
        result = daemon.cli("status", **(unprivileged if os.geteuid() == 0 else {}))
    assert "usermod -aG pollerd" in complaint(result)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (b"220 ready\r\n", "is not pollerd"),
        (b"HTTP/1.1 200 OK\r\n\r\n<html>", "is not pollerd"),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nffffffffffffffffff\r\n", "is not pollerd"),
        (b'HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"feeds":[]}', "closed the connection"),
        (b'HTTP/1.1 403 Forbidden\r\n\r\n{"detail":"Not you."}', "Not you.\nRun the command again with sudo."),
    ],
)
def test_an_answer_that_cannot_be_used_is_explained(prepare, answer, expected):
    daemon = prepare("")
    with answering_once(daemon.socket, answer):
        assert expected in complaint(daemon.cli("status"))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("stauts", 'did you mean "status"'),
        ("get a --lmit 3", "did you mean --limit"),
        ("get", "get needs FEED"),
        ("get a b c", '"c" is one argument too many'),
        ("get a --limit", "--limit needs a value"),
        ("get a --search --json", "--search needs a value"),
        ("get a --limit -1", "not a whole number"),
        ("get a --json=no", "takes no value"),
        ("get a --sort x --sort y", "more than once"),
        ("get a --at soon", "not a time"),
        ("get a --at 1h -f", "cannot be used with"),
        ("get a --where rank", "not a filter"),
        ("get a 'x['", "not a path"),
        ("events --type chnaged", 'did you mean "changed"'),
        ("translate hello", "needs --to LANG"),
    ],
)
def test_bad_usage_is_named_before_any_daemon_is_asked(prepare, command, expected):
    assert expected in complaint(prepare("").cli(*shlex.split(command)), status=2)
