"""A real mail server and ntfy's own server, on loopback."""

import contextlib
import email
import email.policy
import http.client
import json
import shutil
import ssl
import subprocess
import warnings

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from harness import ROOT, eventually, free_port

USER, PASSWORD = "poller", "open-sesame"


class MailServer:
    """`security` is "starttls" or "smtps", which both need the login, or else None.

    `refusals` maps an address, or "DATA", to the reply that it gets. `offered` has every message, taken or not.
    """

    def __init__(self, folder, security):
        self.port, self.ca = free_port(), folder / "mail.pem"
        self.url = f"{'smtps' if security == 'smtps' else 'smtp'}://127.0.0.1:{self.port}"
        self.refusals, self.offered, self.envelopes = {}, [], []
        options = {}
        if security:
            command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=mail"
            command += " -addext subjectAltName=IP:127.0.0.1 -keyout mail.key -out mail.pem"
            subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            context.load_cert_chain(self.ca, folder / "mail.key")
            options = {"authenticator": self.authenticate, "auth_required": True}
            if security == "smtps":
                # aiosmtpd knows only of the TLS that STARTTLS starts.
                options |= {"ssl_context": context, "auth_require_tls": False}
            else:
                options |= {"tls_context": context, "require_starttls": True}
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="mail", **options)

    def __enter__(self):
        warnings.filterwarnings("ignore", module="aiosmtpd")
        self.controller.start()
        return self

    def __exit__(self, *_):
        self.controller.stop()

    @property
    def messages(self):
        return [parse_mail(envelope.content) for envelope in self.envelopes]

    def authenticate(self, server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login, given.password) == (USER.encode(), PASSWORD.encode()), handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        refusal = self.refusals.get("DATA")
        self.offered.append(parse_mail(envelope.content))
        if refusal:
            return refusal
        self.envelopes.append(envelope)
        return "250 Queued as 7"


def parse_mail(content):
    """Raises if the message has any defect."""
    return email.message_from_bytes(content, policy=email.policy.strict)


def mail_part(message, kind):
    return message.get_body([kind]).get_content().replace("\r\n", "\n").strip()


class Ntfy:
    def __init__(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}/pollerd-topic"

    def ask(self, path):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", path)
            return connection.getresponse().read()

    def is_up(self):
        with contextlib.suppress(OSError):
            return self.ask("/v1/health")

    def messages(self):
        """As a phone would get them."""
        return [json.loads(line) for line in self.ask("/pollerd-topic/json?poll=1").splitlines()]


@contextlib.contextmanager
def ntfy_server(folder):
    program = shutil.which("ntfy", path=ROOT / ".build/ntfy/bin")
    if not program:
        pytest.skip("ntfy's server is not in .build/ntfy/bin; scripts/install-packages fetches it with micromamba")
    server = Ntfy(free_port())
    config = folder / "ntfy.yml"
    config.write_text(f'listen-http: "127.0.0.1:{server.port}"\nvisitor-request-limit-exempt-hosts: "127.0.0.1"\n')
    with subprocess.Popen([program, "serve", "--config", config], stderr=subprocess.DEVNULL) as process:
        try:
            eventually(server.is_up)
            yield server
        finally:
            process.kill()
