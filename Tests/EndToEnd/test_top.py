"""`pollerd top` on a real terminal: a tmux server of its own, running a shell."""

import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest
from harness import ENVIRONMENT, POLLERD, eventually, feed

SONGS = [
    {"id": "a", "rank": 1, "name": "Été", "artist": "Zoë"},
    {"id": "b", "rank": 2, "name": "夜に駆ける", "artist": "Bo\x1b[2J"},
    {"id": "c", "rank": 3, "name": "Ash 🎸", "artist": "Zoe"},
]


class Terminal:
    def __init__(self, daemon):
        self.daemon = daemon
        self.env = ENVIRONMENT | {
            "TMUX_TMPDIR": str(daemon.folder),
            "LC_ALL": "C.UTF-8",
            "NO_COLOR": "",
            "HISTFILE": "",
        }
        self.tmux("new-session", "-d", "-x", "100", "-y", "20", "bash --norc --noediting")

    def tmux(self, *arguments):
        command = ["tmux", "-L", "top", "-f", "/dev/null", "-u", *arguments]
        return subprocess.run(command, env=self.env, check=True, capture_output=True, text=True).stdout

    def run_top(self, prefix=""):
        self.enter("stty -g > before")
        self.enter(f"{prefix} {shlex.join([POLLERD, 'top', '--socket', self.daemon.socket])}")
        self.shows("q quit")

    def enter(self, command):
        self.keys(f"cd {self.daemon.folder}; {command}", "Enter")

    def keys(self, *keys):
        self.tmux("send-keys", *keys)

    def screen(self, *options):
        return self.tmux("capture-pane", "-p", *options)

    def shows(self, pattern):
        try:
            return eventually(lambda: re.search(pattern, self.screen(), re.M))
        except AssertionError:
            pytest.fail(f"no {pattern!r} in:\n{self.screen()}")

    @property
    def top(self):
        shell = self.tmux("display", "-p", "#{pane_pid}").strip()
        return int(Path(f"/proc/{shell}/task/{shell}/children").read_text())

    def assert_restored(self):
        eventually(lambda: self.tmux("display", "-p", "#{pane_current_command}") == "bash\n")
        self.enter('stty -g | cmp - before && echo "same" "modes"')
        self.shows("same modes")
        assert self.tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}") == "0 1 0\n"


@pytest.fixture
def daemon(origin, start):
    origin["/paris"], origin["/songs"] = {"temperature": 10}, {"items": SONGS}
    daemon = start(feed("paris", origin.url + "/paris") + feed("songs", origin.url + "/songs"))
    assert daemon.settled("paris")["state"] == daemon.settled("songs")["state"] == "ok"
    return daemon


@pytest.fixture
def terminal(daemon):
    terminal = Terminal(daemon)
    yield terminal
    terminal.tmux("kill-server")


def test_feeds_are_live_and_keys_act_on_them(terminal, origin, daemon):
    terminal.run_top()
    terminal.shows(r"^paris +ok .*10")
    origin["/paris"] = {"temperature": 17}
    terminal.keys("r")
    terminal.shows(r"^paris +ok .*17 +▁█")
    terminal.keys("Down", "p")
    terminal.shows(r"^songs +paused")
    assert daemon.snapshot("songs")["state"] == "paused"


def test_items_are_searched_filtered_sorted_and_opened(terminal):
    terminal.run_top("LC_ALL=C")
    terminal.shows("^songs")
    terminal.keys("Down", "Enter")
    terminal.shows(r"^   1  Été         Zoë     a\n   2  夜に駆ける  Bo\[2J   b\n   3  Ash 🎸      Zoe     c")
    terminal.keys("/", "駆")
    terminal.shows("1 of 3 items")
    terminal.keys("BSpace", "zoe")
    terminal.shows("2 of 3 items")
    terminal.keys("Enter", "S")
    terminal.shows(r"Ash.*\n.*Été")
    terminal.keys("f", "rank < 2", "Enter")
    terminal.shows("1 of 3 items.*where @.rank < 2")
    terminal.keys("Enter")
    terminal.shows(r"^artist  Zoë")
    terminal.keys("Escape")
    terminal.shows("^RANK")


def test_survives_a_resize_and_a_restart_of_the_daemon(terminal, origin, daemon):
    terminal.run_top()
    terminal.tmux("resize-window", "-x", "2", "-y", "2")
    terminal.tmux("resize-window", "-x", "40", "-y", "8")
    terminal.shows(r"\A(.*\n){7}↑↓ move.*q quit\n\Z")
    daemon.kill()
    terminal.shows("^reconnecting: ")
    origin["/paris"] = {"t": 42}
    daemon.start().refresh("paris")
    terminal.shows(r"^paris +ok .*42")
    assert "reconnecting" not in terminal.screen()


@pytest.mark.parametrize(("prefix", "is_coloured"), [("", True), ("NO_COLOR=1", False)])
def test_colour(terminal, prefix, is_coloured):
    terminal.run_top(prefix)
    terminal.shows("^songs +ok")
    assert ("\x1b[32m" in terminal.screen("-e")) == is_coloured


@pytest.mark.parametrize("ending", ["q", "C-c", signal.SIGTERM, signal.SIGHUP, signal.SIGABRT])
def test_the_terminal_is_restored(terminal, ending):
    terminal.run_top("ulimit -c 0;")
    if isinstance(ending, str):
        terminal.keys(ending)
    else:
        os.kill(terminal.top, ending)
    terminal.assert_restored()


def test_suspends_and_comes_back(terminal):
    terminal.run_top()
    terminal.keys("C-z")
    terminal.assert_restored()
    terminal.enter("fg")
    terminal.shows("^songs +ok")
    terminal.keys("Down", "Enter")
    terminal.shows("3 items")


def test_needs_a_terminal(daemon):
    result = daemon.cli("top")
    assert result.returncode == 1 and "needs a terminal" in result.stderr


def test_shows_events_as_they_come_and_its_keys_on_request(terminal, daemon, origin):
    terminal.run_top()
    origin["/paris"] = {"temperature": 12}
    daemon.refresh("paris")
    terminal.shows(r"── events ─+\n +\w+ ago  paris: temperature 10 → 12")
    terminal.keys("?")
    terminal.shows("Hide or show the alerts and events")
