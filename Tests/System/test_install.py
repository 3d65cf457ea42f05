import shutil

import pytest
from harness import ROOT, eventually, feed

INSTALL = "/opt/source/packaging/install"


@pytest.fixture
def source(system, service):
    """A checkout with a built binary, on a machine without the package."""
    for folder in ("packaging", "config"):
        shutil.copytree(ROOT / folder, system.path(f"/opt/source/{folder}"))
    system.run("cp /usr/bin/pollerd /opt/source; chmod -R a+rX /opt/source; dpkg --purge pollerd")
    yield
    system.run("rm -r /opt/source")
    service.install()


def test_installing_enables_and_starts_it_with_no_swift(system, installed):
    assert installed.state_after_install == "active"
    assert system.run("systemctl is-enabled pollerd.service pollerd.socket").split() == ["enabled", "enabled"]
    assert system.run("find / -xdev -iname '*libswift*'") == ""


def test_an_upgrade_keeps_the_config_and_the_state(system, service):
    event_id, before, pid = service.change(), service.get("/v1/feeds/tide"), system.property("MainPID")
    system.run(
        "cd /root; dpkg-deb --raw-extract pollerd.deb next; sed -i '/^Version/s/$/+next/' next/DEBIAN/control;"
        "dpkg-deb -Znone --build next next.deb; dpkg --install next.deb"
    )
    assert system.property("MainPID") not in (pid, "0")
    after = service.get("/v1/feeds/tide")
    assert (after["store"], after["data"]) == (before["store"], before["data"])
    assert service.change() == event_id + 1


def test_removing_keeps_the_state_and_purging_does_not(system, service):
    system.run("dpkg --remove pollerd")
    try:
        assert system.property("ActiveState") == "inactive"
        assert not system.path("/run/pollerd/pollerd.sock").exists()
        assert any(system.path("/var/lib/pollerd").iterdir())
        system.run("dpkg --purge pollerd")
        assert not system.path("/var/lib/pollerd").exists()
    finally:
        service.install()


def test_the_user_unit_needs_no_root(system, origin):
    origin["/mine"] = lambda request: {"key": len(request.headers["Authorization"])}
    system.run("loginctl enable-linger stranger; systemctl start user@$(id -u stranger)")
    system.run("mkdir -p .config/pollerd/credentials; echo 12345 >.config/pollerd/credentials/key", user="stranger")
    config = feed("mine", origin.url + "/mine", 'auth = { bearer = { credential = "key" } }')
    system.path("/home/stranger/.config/pollerd/pollerd.toml").write_text(config)

    system.run("systemctl --user enable --now pollerd; systemctl --user reload pollerd", user="stranger")
    assert system.run("pollerd refresh mine >/dev/null; pollerd get mine key", user="stranger") == "12"
    eventually(lambda: system.journal("_SYSTEMD_USER_UNIT=pollerd.service POLLERD_FEED=mine"))
    assert any(system.path("/home/stranger/.local/state/pollerd").iterdir())
    system.run("systemctl --user disable --now pollerd", user="stranger")


def test_make_install_follows_the_prefix_and_keeps_a_config(system, service, source):
    system.run(f"{INSTALL} add /opt/source/pollerd")
    assert system.path("/etc/pollerd/pollerd.toml").read_text() == (ROOT / "config/pollerd.toml").read_text()
    service.configure()
    system.run(f"{INSTALL} add /opt/source/pollerd")
    assert "[feeds.tide]" in system.path("/etc/pollerd/pollerd.toml").read_text()

    system.run("systemctl enable --now pollerd; systemctl reload pollerd")
    service.settled("tide")
    assert system.run(f"readlink /proc/{system.property('MainPID')}/exe") == "/usr/local/bin/pollerd"

    system.run(f"{INSTALL} remove")
    assert system.run("find /usr/local /etc/systemd -name '*pollerd*'") == ""
    assert system.property("ActiveState") == "inactive"
    assert system.path("/etc/pollerd/pollerd.toml").exists()


def test_make_install_works_in_a_home(system, origin, source):
    system.run("loginctl enable-linger member; systemctl start user@$(id -u member)")
    assert "PREFIX=~/.local" in system.attempt(f"{INSTALL} add /opt/source/pollerd", user="member").stderr
    system.run(f"PREFIX=$HOME/.local {INSTALL} add /opt/source/pollerd", user="member")
    system.path("/home/member/.config/pollerd/pollerd.toml").write_text(feed("tide", origin.url + "/tide"))
    system.run("systemctl --user daemon-reload; systemctl --user enable --now pollerd", user="member")
    system.run(".local/bin/pollerd refresh tide", user="member")
    system.run(f"PREFIX=$HOME/.local {INSTALL} remove", user="member")
    assert system.attempt("systemctl --user is-active pollerd", user="member").stdout == "inactive\n"
