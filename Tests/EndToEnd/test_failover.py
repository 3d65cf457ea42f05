"""Three daemons on one database, under constant change, through one fault after another.

POLLERD_FAULTS is how many. POLLERD_SEED repeats a run's choice of them.
"""

import collections
import contextlib
import http.client
import itertools
import json
import os
import random
import signal
import time

from harness import Reply, counting, eventually, feed
from postgres import Postgres, Relay

FAULTS = int(os.environ.get("POLLERD_FAULTS", "10"))
LEASE = 1
CALLS_A_MINUTE = 120
FEEDS = ["a", "b", "c", "paid"]


class Cluster:
    def __init__(self, postgres, daemons, relays, chance):
        self.postgres, self.daemons, self.chance = postgres, daemons, chance
        self.relays = dict(zip(daemons, relays, strict=True))
        # For each kind of fault, the seconds until a daemon was active again.
        self.takeovers = collections.defaultdict(list)

    def active(self, but=None):
        for daemon in self.daemons:
            with contextlib.suppress(OSError, http.client.HTTPException):
                if daemon is not but and daemon.get("/v1/status")["role"] == "active":
                    return daemon
        return None

    def newest_event(self):
        return max(daemon.get("/v1/status")["event_id"] for daemon in self.daemons)

    def settle(self):
        """Waits until all three agree on who is active, and events flow."""

        def agree():
            names = {daemon.get("/v1/status")["active"] for daemon in self.daemons}
            return len(names) == 1 and None not in names

        eventually(agree)
        newest = self.newest_event()
        eventually(lambda: self.newest_event() > newest + 3)
        time.sleep(self.chance.random() * LEASE / 3)

    def await_takeover(self, fault, from_daemon):
        began = time.monotonic()
        eventually(lambda: self.active(but=from_daemon))
        self.takeovers[fault].append(time.monotonic() - began)

    def kill(self, victim):
        victim.kill()
        self.await_takeover("kill", victim)
        victim.start()

    def freeze(self, victim):
        victim.process.send_signal(signal.SIGSTOP)
        self.await_takeover("freeze", victim)
        victim.process.send_signal(signal.SIGCONT)

    def freeze_until_about_the_end_of_the_lease(self, victim):
        victim.process.send_signal(signal.SIGSTOP)
        time.sleep(LEASE * self.chance.uniform(0.5, 1.1))
        victim.process.send_signal(signal.SIGCONT)

    def cut(self, victim):
        self.relays[victim].cut()
        self.await_takeover("cut", victim)
        self.relays[victim].mend()

    def silence(self, victim):
        self.relays[victim].go_silent()
        self.await_takeover("silence", victim)
        eventually(lambda: victim.get("/v1/status")["role"] == "standby")
        self.relays[victim].mend()

    def lose_the_answer_to_a_commit(self, victim):
        relay = self.relays[victim]
        relay.cut_after_commit()
        eventually(lambda: relay.lost_an_answer.is_set() or self.active(but=victim))
        # Half of the time it is the same daemon that has to find out what became of its commit.
        if self.chance.random() < 0.5:
            self.await_takeover("lost answer", victim)
        relay.mend()

    def restart_the_database(self, _):
        self.postgres.stop(self.chance.choice(["fast", "immediate"]))
        self.postgres.start()
        self.await_takeover("database restart", None)

    def stop(self, victim):
        assert victim.stop() == 0
        self.await_takeover("clean stop", victim)
        victim.start()

    def suffer(self, count):
        kinds = [self.kill, self.freeze, self.freeze_until_about_the_end_of_the_lease, self.cut, self.silence]
        kinds += [self.lose_the_answer_to_a_commit, self.restart_the_database, self.stop]
        faults = list(itertools.islice(itertools.cycle(kinds), count))
        self.chance.shuffle(faults)
        for fault in faults:
            self.settle()
            fault(eventually(self.active))
        self.settle()


def config(url, name, origin, receiver):
    return "\n".join(
        [
            # The relay has to see the answer to a commit.
            f'[daemon]\nstore = "{url}?sslmode=disable"\nname = "{name}"\nlease = "{LEASE}s"',
            f'[budgets.quota]\ncalls = {CALLS_A_MINUTE}\nper = "minute"',
            f'[sinks.hook]\ntype = "webhook"\nurl = "{receiver.url}/hook"',
            *(feed(name, f"{origin.url}/{name}", every="100ms") for name in FEEDS[:-1]),
            feed("paid", origin.url + "/paid", 'budget = "quota"', every="100ms"),
        ]
    )


def test_no_event_is_lost_or_doubled(start, origin, other_origin):
    seed = int(os.environ.get("POLLERD_SEED", random.randrange(1 << 32)))
    print(f"POLLERD_SEED={seed}")
    for name in FEEDS:
        origin[f"/{name}"] = counting()
    other_origin["/hook"] = Reply()
    wall_clock_offset = time.time() - time.monotonic()

    with Postgres() as postgres, contextlib.ExitStack() as stack:
        database = postgres.new_database()
        relays = [stack.enter_context(contextlib.closing(Relay(postgres.port))) for _ in range(3)]
        daemons = [
            start(config(postgres.url(database, relay.port), f"daemon{number}", origin, other_origin))
            for number, relay in enumerate(relays)
        ]
        cluster = Cluster(postgres, daemons, relays, random.Random(seed))
        cluster.suffer(FAULTS)

        for name in FEEDS:
            eventually(lambda name=name: eventually(cluster.active).ask("POST", f"/v1/feeds/{name}/pause")[0] == 200)
        newest = cluster.newest_event()
        eventually(lambda: all(daemon.get("/v1/status")["event_id"] == newest for daemon in daemons))
        events = daemons[0].events()
        assert all(daemon.events() == events for daemon in daemons[1:])
        eventually(lambda: other_origin.requests and json.loads(other_origin.requests[-1].body)["id"] == newest, 300)

    assert [event["id"] for event in events] == list(range(1, newest + 1))
    for name in FEEDS:
        initial, *changed = [event for event in events if event["feed"] == name]
        assert initial["type"] == "initial" and {event["type"] for event in changed} == {"changed"}
        changes = [event["changes"][0] for event in changed]
        assert [change["old"] for change in changes] == [initial["data"]["v"]] + [c["new"] for c in changes[:-1]]
        assert all(change["new"] > change["old"] for change in changes)

    # What was told may have been told twice, but never as another event.
    received = [json.loads(post.body) for post in other_origin.requests]
    logged = [json.loads(line) for daemon in daemons for line in daemon.stdout.read_text().splitlines()]
    for told in [received, logged]:
        assert {event["id"] for event in told} == {event["id"] for event in events}
        assert all(event == events[event["id"] - 1] for event in told)

    calls = collections.Counter((call.time + wall_clock_offset) // 60 for call in origin.seen("/paid"))
    assert max(calls.values()) <= CALLS_A_MINUTE

    print(f"{FAULTS} faults, {newest} events, {len(received) - newest} delivered twice")
    print(f"at most {max(calls.values())} of {CALLS_A_MINUTE} calls in a minute")
    for fault, seconds in sorted(cluster.takeovers.items()):
        print(f"{fault}: {len(seconds)} takeovers, the longest in {max(seconds):.2f} s")
    # Only when asked for, since a busy machine can be later.
    if "POLLERD_FAULTS" in os.environ:
        assert max(itertools.chain(*cluster.takeovers.values())) <= LEASE + 2
