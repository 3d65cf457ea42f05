"""A real MQTT broker on loopback."""

import json
import shutil
import signal
import socket
import subprocess

from harness import eventually, free_port


class Mosquitto:
    """It keeps nothing through a restart, and lets anyone in."""

    def __init__(self, folder):
        self.folder = folder
        self.log = folder / "broker.log"
        self.port = free_port()
        self.process = None

    def start(self, *settings, allowed=("#",)):
        self.allow(allowed)
        lines = [f"listener {self.port} 127.0.0.1", "user root", f"acl_file {self.folder}/acl", *settings]
        if "allow_anonymous false" not in settings:
            lines.append("allow_anonymous true")
        config = self.folder / "broker.conf"
        config.write_text("\n".join([*lines, ""]))
        program = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
        with open(self.log, "ab") as log:
            self.process = subprocess.Popen([program, "-c", config], stderr=log)
        eventually(self.is_up)

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait()
            self.process = None

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def allow(self, topics):
        """Sets the topics that may be written. All may be read."""
        rules = ["topic read #", *(f"topic readwrite {topic}" for topic in topics), ""]
        (self.folder / "acl").write_text("\n".join(rules))
        if self.process:
            self.process.send_signal(signal.SIGHUP)

    def retained(self, topic):
        """The message retained at `topic`, or else the next one."""
        command = ["mosquitto_sub", "-h", "127.0.0.1", "-p", str(self.port), "-t", topic, "-C", "1", "-W", "30"]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
