"""A Debian container that boots real systemd, with a network of its own and no Swift."""

import ctypes
import hashlib
import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import ROOT, Origin, eventually

CACHE = ROOT / ".build/system"
# The last two are what `systemctl --user` needs.
BASE_PACKAGES = ["systemd", "systemd-sysv", "dbus", "libpam-systemd"]
ENVIRONMENT = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "LANG": "C.UTF-8"}
CLONE_NEWNET = 0x40000000


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def image_for(package):
    """A minimal Debian with only what `package` says it depends on. It is kept between runs."""
    depends = [entry.split()[0] for entry in output("dpkg-deb", "--field", package, "Depends").split(",")]
    include = ",".join(sorted({*BASE_PACKAGES, *depends}))
    image = CACHE / f"image-{hashlib.sha256(include.encode()).hexdigest()[:12]}"
    if not image.exists():
        shutil.rmtree(CACHE, ignore_errors=True)
        CACHE.mkdir(parents=True)
        mirror = output("apt-get", "indextargets", "--format", "$(REPO_URI)", "Release: bookworm").split()[:1]
        partial = CACHE / "partial"
        # In a mount namespace, so that an interrupted run leaves nothing mounted.
        debootstrap = ["unshare", "--mount", "debootstrap", "--variant=minbase", f"--include={include}"]
        subprocess.run([*debootstrap, "bookworm", partial, *mirror], check=True)
        for archive in (partial / "var/cache/apt/archives").glob("*.deb"):
            archive.unlink()
        partial.rename(image)
    return image


def own_cgroups():
    """This process's folders in the hierarchies that systemd manages."""
    mounts = {"": ["/sys/fs/cgroup", "/sys/fs/cgroup/unified"], "name=systemd": ["/sys/fs/cgroup/systemd"]}
    entries = [line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines()]
    folders = [Path(mount + path) for _, name, path in entries for mount in mounts.get(name, [])]
    return [folder for folder in folders if (folder / "cgroup.procs").exists()]


class Container:
    def __init__(self, image):
        self.root = CACHE / "running"
        shutil.rmtree(self.root, ignore_errors=True)
        subprocess.run(["cp", "-a", "--reflink=auto", image, self.root], check=True)
        self.init = None
        self.journal_start = 0

    def __enter__(self):
        # nspawn gets cgroups of its own, so that all it makes can be found and removed.
        self.cgroups = [folder / f"pollerd-test-{os.getpid()}" for folder in own_cgroups()]
        for folder in self.cgroups:
            folder.mkdir()
        options = "--boot --quiet --private-network --register=no --keep-unit --link-journal=no --console=passive"
        self.nspawn = subprocess.Popen(
            ["systemd-nspawn", "--directory", self.root, "--machine", "pollerd-test", *options.split()],
            preexec_fn=lambda: [(folder / "cgroup.procs").write_text("0") for folder in self.cgroups],
        )
        try:
            self.init = eventually(self.find_init, timeout=120)
            eventually(lambda: self.attempt("systemctl is-system-running").stdout in ("running\n", "degraded\n"), 120)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        # To nspawn, the first SIGTERM means an orderly shutdown and the second means now.
        self.nspawn.terminate()
        try:
            self.nspawn.wait(60)
        except subprocess.TimeoutExpired:
            self.nspawn.terminate()
            self.nspawn.wait()
        for cgroup in self.cgroups:
            for folder, _, _ in os.walk(cgroup, topdown=False):
                os.rmdir(folder)
        shutil.rmtree(self.root)

    def find_init(self):
        assert self.nspawn.poll() is None, "systemd-nspawn could not boot the container"
        pid = self.nspawn.pid
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            try:
                if Path(f"/proc/{child}/comm").read_text() == "systemd\n":
                    return child
            except OSError:
                continue
        return None

    def attempt(self, script, user=None):
        """Runs a shell script inside."""
        command = ["sh", "-ec", script]
        if user:
            session = f"export HOME=/home/{user} XDG_RUNTIME_DIR=/run/user/$(id -u); cd; {script}"
            command = ["setpriv", "--reuid", user, "--regid", user, "--init-groups", "sh", "-ec", session]
        return subprocess.run(
            ["nsenter", "--target", self.init, "--all", *command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            env=ENVIRONMENT,
            timeout=180,
        )

    def run(self, script, user=None):
        """The output of a script that must succeed."""
        result = self.attempt(script, user)
        assert result.returncode == 0, f"{script}\n{result.stdout}{result.stderr}"
        return result.stdout.strip()

    def path(self, inside):
        return Path(f"/proc/{self.init}/root{inside}")

    def property(self, name):
        return self.run(f"systemctl show --value --property {name} pollerd.service")

    def journal(self, matches):
        """The matching entries since `journal_start`."""
        text = self.run(f"journalctl --all --output json --since @{self.journal_start:.6f} {matches}")
        return [json.loads(line) for line in text.splitlines()]

    def origin(self):
        """A scripted origin that runs here but listens on the container's loopback."""

        def listen_inside():
            with open(f"/proc/{self.init}/ns/net") as network:
                assert ctypes.CDLL(None).setns(network.fileno(), CLONE_NEWNET) == 0
            return Origin()

        # Only that one thread changes its network.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(listen_inside).result()
