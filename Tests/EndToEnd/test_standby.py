"""Several daemons on one PostgreSQL database. test_failover.py has the faults."""

import json
import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import POLLERD, Reply, counting, eventually, feed, free_port, pollerd
from postgres import PASSWORD, Postgres, Relay


@pytest.fixture(scope="module")
def postgres():
    with Postgres("fsync=off") as server:
        yield server


@pytest.fixture
def database(postgres):
    return postgres.new_database()


@pytest.fixture
def url(postgres, database):
    return postgres.url(database)


def shared(url, name, *tables, lease="10m"):
    """With the default lease, a takeover within a test can only be a hand-over."""
    return "\n".join(["[daemon]", f'store = "{url}"', f'name = "{name}"', f'lease = "{lease}"', *tables])


def role(daemon):
    return daemon.get("/v1/status")["role"]


def tables(postgres, database):
    return postgres.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", database).split()


def test_one_machine_sees_nothing_of_it(start, origin):
    daemon = start(feed("tide", origin.url + "/tide"))
    status = daemon.get("/v1/status")
    assert status["role"] == "active" and "name" not in status and "active" not in status
    assert b"pollerd_role" not in daemon.get("/metrics")
    assert "active" not in daemon.cli("status").stderr


def test_a_standby_serves_what_is_stored_and_does_nothing(start, origin, url):
    origin["/tide"] = counting()
    tide = feed("tide", origin.url + "/tide")
    active = start(shared(url, "east", tide))
    active.settled("tide")
    standby = start(shared(url, "west", tide))
    status = standby.get("/v1/status")
    assert (status["role"], status["name"], status["active"]) == ("standby", "west", "east")
    assert status["store"] == active.get("/v1/status")["store"]
    assert b'pollerd_role{role="standby",name="west",active="east"} 1' in standby.get("/metrics")
    assert b"pollerd_active 1" in active.get("/metrics")
    assert "west stands by; east is active" in standby.cli("status").stderr

    with standby.open("GET", "/v1/events", {"Accept": "text/event-stream"}) as stream:
        active.refresh("tide")
        live = next(json.loads(line[5:]) for line in stream if line.startswith(b"data:"))
    assert live == active.events()[1]
    assert standby.snapshot("tide")["data"] == {"v": 1}
    assert standby.events() == active.events()
    assert standby.get("/v1/feeds/tide/history?path=v") == active.get("/v1/feeds/tide/history?path=v")

    for action in ["refresh", "pause", "resume", "reset"]:
        status, problem = standby.ask("POST", f"/v1/feeds/tide/{action}")
        assert (status, problem["active"]) == (503, "east") and "east" in problem["detail"]
    assert len(origin.requests) == 2
    assert standby.stdout.read_text() == ""
    assert standby.stop() == 0 and role(active) == "active"


def test_a_standby_sees_polls_that_found_nothing_new(start, origin, url):
    origin["/tide"] = {"v": 1}
    tide = feed("tide", origin.url + "/tide")
    active, standby = start(shared(url, "east", tide)), start(shared(url, "west", tide))
    active.settled("tide")
    for _ in range(2):
        checked = active.refresh("tide")["checked_at"]
    eventually(lambda: standby.snapshot("tide")["checked_at"] == checked)


def test_a_clean_stop_hands_over_with_all_that_is_remembered(start, origin, other_origin, url):
    origin["/tide"] = counting()
    origin["/busy"] = Reply(status=429, headers={"Retry-After": "3000"})
    other_origin["/hook"] = Reply(status=503)
    config = [
        '[budgets.quota]\ncalls = 100\nper = "month"',
        f'[sinks.hook]\ntype = "webhook"\nurl = "{other_origin.url}/hook"',
        feed("tide", origin.url + "/tide", 'budget = "quota"', 'alerts = [{ name = "high", when = "v >= 0" }]'),
        feed("busy", f"http://localhost:{origin.server_port}/busy"),
        '[feeds.copy]\nprovider = "feeds"\nfrom = ["tide"]',
    ]
    east, west = start(shared(url, "east", *config)), start(shared(url, "west", *config))
    for name in ["tide", "busy", "copy"]:
        east.settled(name)
    before = east.events()
    assert east.stop() == 0
    eventually(lambda: role(west) == "active")
    other_origin["/hook"] = Reply()

    status = west.get("/v1/status")
    assert status["budgets"][0]["left"] == 99 and status["alerts"] == 1
    assert [hold["host"] for hold in status["holds"]] == ["localhost"]
    west.refresh("tide")
    eventually(lambda: len(west.events()) == len(before) + 2)
    events = west.events()
    assert [(event["feed"], event["type"]) for event in events[len(before) :]] == [
        ("tide", "changed"),
        ("copy", "changed"),
    ]
    eventually(lambda: {json.loads(post.body)["id"] for post in other_origin.requests} == {e["id"] for e in events})
    assert len(origin.seen("/busy")) == 1
    assert role(east.start()) == "standby"


def test_a_standby_is_ready_and_feeds_its_watchdog(start, url):
    start(shared(url, "east"))
    address = f"pollerd-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind("\0" + address)
        manager.settimeout(30)
        start(shared(url, "west"), {"NOTIFY_SOCKET": "@" + address, "WATCHDOG_USEC": "100000"})
        heard = set()
        while not heard >= {"READY=1", "STATUS=Standing by for east", "WATCHDOG=1"}:
            heard |= set(manager.recv(4096).decode().splitlines())


def test_a_standby_warns_of_other_feeds_and_can_be_reloaded(start, origin, url):
    origin["/tide"] = counting()
    tide = feed("tide", origin.url + "/tide")
    east, west = start(shared(url, "east", tide)), start(shared(url, "west"))
    east.settled("tide")
    eventually(lambda: "the feeds or sinks of west differ from those of east" in west.stderr.read_text())
    assert west.reload(shared(url, "west", tide))["added"] == 1
    assert west.snapshot("tide")["data"] == {"v": 0}
    east.stop()
    eventually(lambda: role(west) == "active")
    west.refresh("tide")
    assert [event["type"] for event in west.events()] == ["initial", "changed"]


def test_polling_waits_while_the_database_is_away(start, origin, postgres, database):
    origin["/tide"] = counting()
    relay = Relay(postgres.port)
    relay.cut()
    daemon = start(shared(postgres.url(database, relay.port), "east", feed("tide", origin.url + "/tide")))
    assert "cannot connect to the database" in daemon.get("/v1/status")["store_error"]
    assert daemon.ask("GET", "/v1/feeds/tide")[0] == 503
    assert origin.requests == []
    relay.mend()
    eventually(lambda: role(daemon) == "active")
    daemon.settled("tide")

    # A command whose write is cut off gets an answer.
    relay.go_silent()
    with ThreadPoolExecutor() as pool:
        pause = pool.submit(daemon.ask, "POST", "/v1/feeds/tide/pause")
        relay.cut()
        assert pause.result()[0] == 503
    eventually(lambda: daemon.get("/v1/status")["store_error"])
    relay.mend()
    eventually(lambda: role(daemon) == "active")
    daemon.refresh("tide")
    assert [event["type"] for event in daemon.events()] == ["initial", "changed"]
    said = daemon.stderr.read_text()
    assert "nothing is lost" in said and "can be used again" in said and PASSWORD not in said
    relay.close()


def test_a_quiet_daemon_notices_that_its_connections_were_closed(start, origin, postgres, database):
    origin["/tide"] = counting()
    relay = Relay(postgres.port)
    daemon = start(shared(postgres.url(database, relay.port), "east", feed("tide", origin.url + "/tide"), lease="3s"))
    daemon.settled("tide")
    # Until the log's place is stored, a write would notice it.
    eventually(lambda: postgres.sql("SELECT 1 FROM notes WHERE name = 'log'", database))
    relay.close_connections()
    eventually(lambda: daemon.stderr.read_text().count("east is active") == 2)
    assert daemon.refresh("tide")["data"] == {"v": 1}
    relay.close()


def test_a_takeover_keeps_the_events_of_a_sink_that_it_lacks(start, origin, other_origin, url):
    origin["/tide"] = counting()
    other_origin["/hook"] = Reply(status=503)
    tide = feed("tide", origin.url + "/tide")
    hook = f'[sinks.hook]\ntype = "webhook"\nurl = "{other_origin.url}/hook"'
    east, west = start(shared(url, "east", hook, tide)), start(shared(url, "west", tide))
    east.settled("tide")
    east.stop()
    eventually(lambda: "events wait for 1 sink" in west.stderr.read_text())
    west.refresh("tide")
    other_origin["/hook"] = Reply()
    refused = len(other_origin.requests)
    west.reload(shared(url, "west", hook, tide))
    eventually(lambda: len(other_origin.requests) == refused + 2)
    assert [json.loads(request.body)["id"] for request in other_origin.requests[refused:]] == [1, 2]


def test_a_silent_host_in_the_url_is_not_waited_for_again(start, postgres, database):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hosts = f"{silent.getsockname()[1]},127.0.0.1:{postgres.port}"
        daemon = start(shared(postgres.url(database, hosts) + "?connect_timeout=2", "east", lease="1500ms"))
        eventually(lambda: role(daemon) == "active")


def test_a_state_folder_is_neither_passed_over_in_silence_nor_copied_over_another(start, origin, postgres, url):
    origin["/tide"] = counting()
    tide = feed("tide", origin.url + "/tide")
    east, west = start(tide), start(tide)
    results = []
    for daemon in east, west:
        daemon.settled("tide")
        daemon.stop()
        daemon.config.write_text(shared(url, "any", tide))
        results.append(pollerd("migrate", "--config", daemon.config, "--state-dir", daemon.state))
    assert [result.returncode for result in results] == [0, 1]
    assert "a copy of another state folder" in results[1].stderr

    west.config.write_text(shared(postgres.url(postgres.new_database()), "west", tide))
    west.start()
    eventually(lambda: "run `pollerd migrate`" in west.stderr.read_text())


def refusal(prepare, url):
    daemon = prepare(shared(url, "east"))
    result = pollerd(*daemon.arguments)
    assert result.returncode == 1 and PASSWORD not in result.stderr
    return result.stderr


def test_a_wrong_password_is_a_clear_error(prepare, postgres, database):
    said = refusal(prepare, postgres.url(database, password="not-" + PASSWORD))
    assert "password authentication failed" in said


def test_a_password_in_a_mistyped_url_is_not_shown(prepare, postgres, database):
    said = refusal(prepare, f"postgresql://pollerd@127.0.0.1:{postgres.port}/{database}&password={PASSWORD}")
    assert "not a URL that libpq can read" in said


def test_a_missing_right_changes_nothing(prepare, postgres):
    database = postgres.new_database(owner="admin")
    assert "permission denied for schema public" in refusal(prepare, postgres.url(database))
    assert tables(postgres, database) == []


def test_a_missing_right_on_one_table_is_found_at_the_start(start, prepare, postgres, database, url):
    start(shared(url, "east")).stop()
    postgres.sql("REVOKE DELETE ON versions FROM pollerd", database)
    assert "DELETE on the table versions" in refusal(prepare, url)


def test_a_foreign_schema_is_left_alone(prepare, postgres, database, url):
    postgres.sql("CREATE TABLE recipes (name text)", database)
    assert "is not a pollerd store" in refusal(prepare, url)
    assert tables(postgres, database) == ["recipes"]


def test_a_standby_does_not_take_over_a_newer_schema(start, prepare, postgres, database, url):
    east, west = start(shared(url, "east")), start(shared(url, "west"))
    postgres.sql("UPDATE pollerd SET format = format + 1", database)
    east.stop()
    eventually(lambda: "newer pollerd" in (west.get("/v1/status")["store_error"] or ""))
    assert role(west) == "standby"
    assert "newer pollerd" in refusal(prepare, url)


def test_tls_is_as_the_url_asks(start, url):
    daemon = start(shared(url + "?sslmode=require", "east"))
    assert "server does not support SSL" in daemon.get("/v1/status")["store_error"]


def test_check_masks_the_url(prepare):
    daemon = prepare(shared(f"postgresql://pollerd:{PASSWORD}@127.0.0.1:{free_port()}/db", "east"))
    printed = pollerd("check", "--print", "--config", daemon.config)
    assert 'store = "********"' in printed.stdout and PASSWORD not in printed.stdout + printed.stderr


def test_migrate_keeps_the_ids_and_survives_a_kill(start, origin, postgres, database, url):
    origin["/tide"] = counting()
    tide = feed("tide", origin.url + "/tide")
    daemon = start(tide)
    daemon.settled("tide")
    daemon.refresh("tide")
    routes = ["/v1/events", "/v1/feeds/tide/history?path=v"]
    before = [daemon.get(route) for route in routes]
    migrate = ["migrate", "--config", daemon.config, "--state-dir", daemon.state]
    assert "names no database" in pollerd(*migrate).stderr

    slow = Relay(postgres.port, delay=0.5)
    daemon.config.write_text(shared(postgres.url(database, slow.port), "east", tide))
    assert "already running" in pollerd(*migrate).stderr
    daemon.stop()
    with subprocess.Popen([POLLERD, *migrate]) as interrupted:
        writing = f"SELECT 1 FROM pg_stat_activity WHERE datname = '{database}' AND backend_xid IS NOT NULL"
        eventually(lambda: postgres.sql(writing))
        interrupted.kill()
    slow.close()
    assert tables(postgres, database) == []

    daemon.config.write_text(shared(url, "east", tide))
    assert "copied 1 feed, 2 snapshots and 2 events" in pollerd(*migrate).stdout
    daemon.start()
    assert [daemon.get(route) for route in routes] == before
    daemon.refresh("tide")
    assert daemon.events()[-1]["id"] == 3 and daemon.events()[-1]["changes"][0]["old"] == 1
    again = pollerd(*migrate)
    assert again.returncode == 1 and "is in use by east" in again.stderr
