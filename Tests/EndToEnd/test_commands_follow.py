"""`events -f` and `get -f`, through restarts of the daemon and the end of their reader."""

import json
import queue
import shutil
import signal
import subprocess
import threading

import pytest
from harness import ENVIRONMENT, POLLERD, eventually, feed


class Follower:
    def __init__(self, daemon, arguments):
        self.notes = daemon.folder / "notes"
        with open(self.notes, "w") as notes:
            command = [POLLERD, *arguments, "-f", "--socket", daemon.socket]
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=notes, text=True, env=ENVIRONMENT)

    def line(self):
        lines = queue.Queue()
        threading.Thread(target=lambda: lines.put(self.process.stdout.readline()), daemon=True).start()
        return lines.get(timeout=30).removesuffix("\n")

    def ids(self, count):
        return [json.loads(self.line())["id"] for _ in range(count)]


@pytest.fixture
def daemon(origin, start):
    origin["/"] = {"t": 0}
    daemon = start(feed("a", origin.url + "/"))
    daemon.settled("a")
    return daemon


@pytest.fixture
def change(origin, daemon):
    def to(*values):
        for value in values:
            origin["/"] = {"t": value}
            daemon.refresh("a")

    return to


@pytest.fixture
def follow(daemon):
    followers = []

    def start(*arguments):
        followers.append(Follower(daemon, arguments))
        return followers[-1]

    yield start
    for follower in followers:
        follower.process.kill()
        follower.process.wait()
        follower.process.stdout.close()


def test_events_begin_with_the_last_ten(change, follow):
    change(*range(1, 15))
    follower = follow("events", "--json")
    assert follower.ids(10) == list(range(6, 16))
    change("x" * 300_000)
    assert json.loads(follower.line())["changes"][0]["new"] == "x" * 300_000


def test_events_resume_with_no_loss_or_repeat(daemon, change, follow):
    follower = follow("events", "--json", "--after", "0")
    assert follower.ids(1) == [1]
    for turn, end in enumerate([daemon.kill, daemon.stop, daemon.kill]):
        change(f"before {turn}")
        end()
        daemon.start()
        change(f"after {turn}")
    change("last")
    assert follower.ids(7) == list(range(2, 9))
    assert "lost the daemon" in follower.notes.read_text()


def test_events_notice_a_wiped_store(daemon, change, follow):
    follower = follow("events", "--json")
    change(1)
    assert follower.ids(2) == [1, 2]
    daemon.kill()
    shutil.rmtree(daemon.state)
    daemon.start().settled("a")
    change(2, 3)
    assert follower.ids(3) == [1, 2, 3]
    assert "wiped" in follower.notes.read_text()


def test_events_tell_of_those_pruned_while_the_follower_was_away(daemon, change, follow):
    follower = follow("events", "--json")
    assert follower.ids(1) == [1]
    follower.process.send_signal(signal.SIGSTOP)
    daemon.restart()
    change(1, 2)
    config = daemon.config.read_text()
    daemon.config.write_text(config + '[daemon]\nretention = "1s"\n')
    eventually(lambda: daemon.restart().ask("GET", "/v1/events?after=2")[0] == 410)
    daemon.reload(config)
    change(3)
    follower.process.send_signal(signal.SIGCONT)
    assert follower.ids(1) == [4]
    assert "events 2 to 3 were pruned" in follower.notes.read_text()


def test_get_prints_each_different_value_through_a_restart(origin, daemon, change, follow):
    follower = follow("get", "a", "--format", "{t}°")
    assert follower.line() == "0°"
    origin["/"] = {"t": 0, "other": 1}
    daemon.refresh("a")
    change(1)
    assert follower.line() == "1°"
    daemon.kill()
    eventually(lambda: "lost the daemon" in follower.notes.read_text())
    daemon.start()
    change(2)
    assert follower.line() == "2°"
    origin["/"] = {}
    daemon.refresh("a")
    assert follower.line() == ""
    daemon.kill()
    shutil.rmtree(daemon.state)
    origin["/"] = {"t": 3}
    daemon.start()
    assert follower.line() == "3°"


def test_get_shows_a_change_that_has_no_event(origin, daemon, follow):
    daemon.reload(feed("a", origin.url + "/", 'rules = [{ path = "t", quiet = true }]', every="200ms"))
    follower = follow("get", "a", "t")
    assert follower.line() == "0"
    origin["/"] = {"t": 1}
    assert follower.line() == "1"
    assert [event["type"] for event in daemon.events()] == ["initial"]


@pytest.mark.parametrize("arguments", [["events"], ["get", "a"]])
def test_a_closed_pipe_ends_it_quietly_with_no_further_event(follow, arguments):
    follower = follow(*arguments)
    assert follower.line()
    follower.process.stdout.close()
    assert follower.process.wait(30) == 0
    assert follower.notes.read_text() == ""
