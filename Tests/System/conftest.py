import os
import shutil
import time

import pytest
from container import Container, image_for
from harness import ROOT, Daemon, eventually, feed


class Service:
    """The installed daemon, whose feed `tide` polls only when it is refreshed."""

    open, ask, get, post = Daemon.open, Daemon.ask, Daemon.get, Daemon.post

    def __init__(self, system, origin):
        self.system, self.origin = system, origin
        self.socket = str(system.path("/run/pollerd/pollerd.sock"))
        self.height = 0
        origin["/tide"] = lambda _: {"height": self.height}

    def install(self):
        # Installing starts the service, and the shipped config names real services.
        self.system.path("/etc/pollerd").mkdir(exist_ok=True)
        self.configure()
        self.system.run("dpkg --force-confold --install /root/pollerd.deb")

    def configure(self, *tables):
        text = "\n".join([feed("tide", self.origin.url + "/tide"), *tables])
        self.system.path("/etc/pollerd/pollerd.toml").write_text(text)

    def restart(self, *tables):
        self.configure(*tables)
        self.system.run("systemctl restart pollerd")
        self.settled("tide")

    def settled(self, name):
        eventually(lambda: self.get(f"/v1/feeds/{name}")["data"])

    def change(self):
        """Makes one `changed` event, and gives its id."""
        self.height += 1
        self.post("/v1/feeds/tide/refresh")
        return self.get("/v1/status")["event_id"]


@pytest.fixture(scope="session")
def installed():
    assert os.geteuid() == 0, "booting a container needs root: run `make test-system`"
    (package,) = (ROOT / ".build/deb").glob("pollerd_*.deb")
    with Container(image_for(package)) as system, system.origin() as origin:
        # A low limit, so that a few thousand events show whether the unit lifts it.
        system.run("echo RateLimitBurst=200 >>/etc/systemd/journald.conf; systemctl restart systemd-journald")
        service = Service(system, origin)
        shutil.copy(package, system.path("/root/pollerd.deb"))
        service.install()
        service.state_after_install = system.property("ActiveState")
        system.run("useradd --create-home --groups pollerd member; useradd --create-home stranger")
        yield service


@pytest.fixture
def system(installed):
    installed.system.journal_start = time.time()
    yield installed.system
    print(installed.system.run("journalctl --lines 40"))  # Shown if the test failed.


@pytest.fixture
def service(installed, system):
    """The service, freshly started on the plain config."""
    installed.restart()
    yield installed
    system.run("systemctl revert pollerd")


@pytest.fixture
def origin(installed):
    return installed.origin
