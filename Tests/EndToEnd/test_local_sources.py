"""Feeds that are a command's output or a file's content."""

import gzip
import json
import os
import threading
import time
from pathlib import Path

import pytest
from harness import eventually


def command(name, script, *lines):
    words = json.dumps(["sh", "-c", script])
    return "\n".join([f"[feeds.{name}]", 'provider = "json"', f"command = {words}", 'every = "1h"', *lines, ""])


def file(name, path, *lines):
    return "\n".join([f"[feeds.{name}]", 'provider = "json"', f'file = "{path}"', 'every = "1h"', *lines, ""])


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def written_pid(path):
    return int(eventually(lambda: path.exists() and path.read_text().strip()))


def test_a_command_runs_beside_its_config_with_a_clean_environment(prepare):
    script = """printf '["%s", "%s", "%s", %s]' "$POLLERD_FEED" "$TOKEN" "$INHERITED" "$(cat value)$(cat)" """
    daemon = prepare(command("it", script, 'env = { TOKEN = { env = "INHERITED" } }'), {"INHERITED": "x"})
    (daemon.folder / "value").write_text("1")
    assert daemon.start().settled("it")["data"] == ["it", "x", "", 1]
    (daemon.folder / "value").write_text("2")
    daemon.refresh("it")
    assert [event["type"] for event in daemon.events()] == ["initial", "changed"]
    tried = daemon.cli("try", "it", "--config", daemon.config, env={"INHERITED": "y"})
    assert json.loads(tried.stdout) == ["it", "y", "", 2]


def test_a_failing_command_gives_the_start_of_stderr_without_its_secrets(start):
    script = r"""echo '{}'; printf 'bad \033[1mtoken\n%s\n' "$TOKEN" >&2; yes | head -c 200000 >&2; exit 3"""
    missing = '[feeds.missing]\nprovider = "json"\ncommand = ["no-such-program"]\n'
    daemon = start(command("it", script, 'env = { TOKEN = "s3cret-of-mine" }') + missing)
    snapshot = daemon.settled("it")
    assert snapshot["data"] is None and snapshot["error"]["kind"] == "command"
    assert snapshot["error"]["message"].startswith("sh exited with status 3 (bad [1mtoken *** y y")
    assert "cannot run no-such-program" in daemon.settled("missing")["error"]["message"]


@pytest.mark.parametrize("ending", ["wait", "exit 0"])
def test_the_timeout_kills_the_whole_group(start, ending):
    daemon = start(command("it", f"echo 1; sleep 600 & echo $! >pid; {ending}", 'timeout = "500ms"'))
    pid = written_pid(daemon.folder / "pid")
    assert daemon.settled("it")["error"]["kind"] == "timeout"
    eventually(lambda: not is_running(pid))


def test_nothing_outlives_a_poll_a_pause_or_the_daemon(start):
    sleeping = "echo $$ >$POLLERD_FEED; exec sleep 600"
    daemon = start(
        command("left", "sleep 600 >/dev/null & echo $! >left; echo 1")
        + command("paused", sleeping)
        + command("stopped", sleeping)
    )
    pids = {name: written_pid(daemon.folder / name) for name in ("left", "paused", "stopped")}
    assert daemon.settled("left")["data"] == 1
    daemon.post("/v1/feeds/paused/pause")
    eventually(lambda: not is_running(pids["left"]) and not is_running(pids["paused"]))
    assert is_running(pids["stopped"]) and daemon.stop() == 0
    eventually(lambda: not is_running(pids["stopped"]))


def test_output_is_whole_up_to_max_body(start):
    daemon = start(
        command("large", "printf [; seq -s, 300000; sleep 0.1; printf ]")
        + command("endless", "yes", 'max_body = "1MiB"')
    )
    assert daemon.settled("large")["data"] == list(range(1, 300001))
    assert daemon.settled("endless")["error"]["kind"] == "limit"


def test_only_so_many_commands_run_at_once(start):
    script = "touch began-$POLLERD_FEED; until [ -e go ]; do sleep 0.1; done; echo 1"
    daemon = start("".join(command(f"f{n}", script) for n in range(24)))
    eventually(lambda: all(feed["next_poll_reason"] == "polling now" for feed in daemon.get("/v1/feeds")["feeds"]))
    eventually(lambda: len(list(daemon.folder.glob("began-*"))) >= 16)
    assert len(list(daemon.folder.glob("began-*"))) == 16
    (daemon.folder / "go").touch()
    assert all(daemon.settled(f"f{n}")["data"] == 1 for n in range(24))


def test_files_of_every_sort(prepare):
    names = ["plain", "packed", "missing", "pipe", "large"]
    daemon = prepare("".join(file(name, name, 'max_body = "1KiB"') for name in names))
    (daemon.folder / "plain").write_text("[1]")
    (daemon.folder / "packed").write_bytes(gzip.compress(b"[2]"))
    (daemon.folder / "large").write_text(json.dumps([0] * 1000))
    os.mkfifo(daemon.folder / "pipe")
    daemon.start()
    assert [daemon.settled(name)["data"] for name in names[:2]] == [[1], [2]]
    assert [daemon.settled(name)["error"]["kind"] for name in names[2:]] == ["file", "file", "limit"]
    (daemon.folder / "missing").write_text("[3]")
    assert daemon.refresh("missing")["data"] == [3]


def test_a_large_file_is_read_again_when_its_size_and_date_stay_the_same(prepare):
    daemon = prepare(file("it", "data", 'select = "v"'))
    path = daemon.folder / "data"
    for value in (1, 2):
        path.write_text(json.dumps({"v": value, "pad": "x" * 100_000}))
        os.utime(path, (0, 0))
        daemon.restart()
        assert [daemon.refresh("it")["data"] for _ in range(2)] == [value, value]


def test_a_file_that_is_being_rewritten_is_read_once_it_is_whole(prepare):
    """Each start of a number is a number too, so a half-written file would parse."""
    daemon = prepare(file("it", "data"))
    path = daemon.folder / "data"
    path.write_text("123")
    daemon.start().settled("it")
    refresh = threading.Thread(target=daemon.refresh, args=("it",))
    with open(path, "w", buffering=1) as stream:
        refresh.start()
        for digit, pause in (("4", 1.5), ("5", 0.3)):
            print(digit, end="", file=stream, flush=True)
            time.sleep(pause)
    with open(path, "a") as stream:
        stream.write("6")
    refresh.join()
    assert [event["changes"][0]["new"] for event in daemon.events()[1:]] == [456]


@pytest.mark.parametrize("by_renaming", [False, True])
def test_a_file_that_never_rests_is_still_read(prepare, by_renaming):
    daemon = prepare(file("it", "data"))
    path, draft = daemon.folder / "data", daemon.folder / ("draft" if by_renaming else "data")
    path.write_text("12345")
    daemon.start()

    def rewrite_and_look():
        draft.write_text("12345")
        draft.rename(path)
        return daemon.snapshot("it")["data"]

    assert eventually(rewrite_and_look) == 12345
