import json
import re
import stat

import pytest
from harness import Reply, eventually, feed


def test_it_tells_systemd_its_status_and_starts_with_no_warning(system, service):
    assert system.property("SubState") == "running"
    eventually(lambda: system.property("StatusText") == "1 feed: 1 ok")
    run = f"_SYSTEMD_INVOCATION_ID={system.property('InvocationID')}"
    eventually(lambda: "is polling 1 feed" in system.run(f"journalctl {run}"))
    assert system.journal(f"--priority warning {run}") == []


def test_the_units_are_valid_and_rated_safe(system):
    verified = system.attempt("systemd-analyze verify --man=no pollerd.service pollerd.socket")
    assert (verified.returncode, verified.stderr) == (0, "")
    rating = re.search(r"exposure level for pollerd.service: ([\d.]+)", system.run("systemd-analyze security pollerd"))
    assert float(rating[1]) <= 1.5


def test_the_socket_serves_the_snapshot_and_the_state_is_private(system, service):
    service.change()
    snapshot = service.get("/v1/feeds/tide")
    assert (snapshot["state"], snapshot["data"]) == ("ok", {"height": service.height})
    assert system.run("stat -c '%a %G' /run/pollerd/pollerd.sock") == "660 pollerd"
    assert stat.S_IMODE(system.path("/var/lib/pollerd").stat().st_mode) == 0o700


def test_a_group_member_may_read_but_not_control(system, service):
    assert system.run("pollerd get tide height", user="member") == str(service.height)
    refused = system.attempt("pollerd pause tide", user="member")
    assert refused.returncode != 0 and "sudo" in refused.stderr
    assert service.get("/v1/feeds/tide")["state"] == "ok"


def test_a_stranger_is_refused_and_told_what_to_do(system, service):
    refused = system.attempt("pollerd get tide", user="stranger")
    assert refused.returncode != 0 and refused.stdout == ""
    assert "usermod -aG pollerd" in refused.stderr


def test_a_credential_is_used_and_not_leaked(system, service, origin):
    secret = "k3y-0f-the-harbour"
    system.run(f"umask 077; echo {secret} >/etc/pollerd/credentials/harbour")
    origin["/private"] = lambda request: {"open": True} if request.query["key"] == secret else Reply(status=401)
    service.restart(feed("private", origin.url + "/private", 'query = { key = { credential = "harbour" } }'))
    service.settled("private")
    system.run("systemctl reload pollerd; pollerd refresh private")
    assert service.get("/v1/feeds/private")["state"] == "ok"

    origin["/private"] = Reply({"error": f"bad key {secret}"}, status=500)
    for _ in range(3):
        system.attempt("pollerd refresh private")
    eventually(lambda: system.journal("POLLERD_FEED=private POLLERD_TYPE=failed"))
    assert secret not in json.dumps([system.journal("--unit pollerd"), service.get("/v1/feeds")])
    assert system.attempt(f"grep -r {secret} /var/lib/pollerd").returncode == 1
    for place in ("/etc/pollerd/credentials/harbour", "/run/credentials/pollerd.service/pollerd_harbour"):
        assert system.attempt(f"cat {place}", user="member").returncode != 0


@pytest.mark.parametrize("remove", ["rm -f /etc/pollerd/credentials/*", "rm -r /etc/pollerd/credentials"])
def test_it_starts_without_credentials(system, service, remove):
    system.run(remove)
    try:
        service.restart()
        assert system.property("SubState") == "running"
    finally:
        system.run("mkdir -p -m 700 /etc/pollerd/credentials")


def test_an_exec_sink_works_inside_the_sandbox(system, service):
    system.run("install -d -m 777 /srv/open")
    script = "cd /var/lib/pollerd; touch /srv/open/escaped; cat >event; pollerd get tide height >h; mv h height"
    service.restart(f'[sinks.script]\ntype = "exec"\ncommand = ["sh", "-c", "{script}"]')
    event_id = service.change()
    eventually(system.path("/var/lib/pollerd/height").exists)
    assert system.run("cat /var/lib/pollerd/height") == str(service.height)
    assert json.loads(system.run("cat /var/lib/pollerd/event"))["id"] == event_id
    assert not system.path("/srv/open/escaped").exists()


def test_it_may_raise_its_file_limit(system, service):
    limits = system.run(f"grep 'open files' /proc/{system.property('MainPID')}/limits").split()
    assert int(limits[3]) > 1024


def test_reload_takes_a_good_config_and_survives_a_bad_one(system, service, origin):
    pid = system.property("MainPID")
    service.configure(feed("second", origin.url + "/tide"))
    system.run("systemctl reload pollerd")
    service.settled("second")

    service.configure("evry = 5")
    assert system.attempt("systemctl reload pollerd").returncode != 0
    eventually(lambda: 'did you mean "every"' in system.run(f"journalctl _PID={pid}"))
    assert (system.property("MainPID"), system.property("SubState")) == (pid, "running")
    assert service.get("/v1/status")["feeds"]["total"] == 2


def test_a_bad_config_is_not_restarted_and_a_client_is_not_left_waiting(system, service):
    service.configure("evry = 5")
    assert system.attempt("systemctl restart pollerd").returncode != 0
    assert (system.property("SubState"), system.property("ExecMainStatus")) == ("failed", "78")
    assert "systemctl status pollerd" in system.attempt("pollerd status").stderr
    eventually(lambda: system.property("SubState") == "failed")
    assert system.run("systemctl is-active pollerd.socket") == "active"


def test_the_watchdog_restarts_a_hung_daemon(system, service):
    folder = "/etc/systemd/system/pollerd.service.d"
    system.run(f"mkdir {folder}; printf '[Service]\\nWatchdogSec=4\\n' >{folder}/quick.conf; systemctl daemon-reload")
    service.restart()
    pid, event_id = system.property("MainPID"), service.change()
    for _ in range(3):
        last = system.property("WatchdogTimestampMonotonic")
        eventually(lambda last=last: system.property("WatchdogTimestampMonotonic") != last)
    assert system.property("MainPID") == pid

    system.run(f"kill -STOP {pid}")
    eventually(lambda: system.property("NRestarts") == "1" and system.property("SubState") == "running")
    assert "Failed with result 'watchdog'" in system.run("journalctl --unit pollerd --lines 20")
    assert service.change() == event_id + 1


def test_it_stops_cleanly_and_a_client_starts_it_again(system, service):
    system.run("systemctl stop pollerd")
    assert [system.property(name) for name in ("SubState", "Result", "ExecMainStatus")] == ["dead", "success", "0"]
    assert system.run("pollerd get tide height") == str(service.height)
