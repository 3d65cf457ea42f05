"""Mail, against a real SMTP server."""

import itertools

import pytest
from harness import eventually, feed
from receivers import PASSWORD, USER, MailServer, mail_part

LOGIN = [f'user = "{USER}"', f'password = "{PASSWORD}"']


def mail(server, *lines, to='"you@example.org"'):
    head = ["[sinks.mail]", 'type = "email"', f'url = "{server.url}"', 'from = "Pollér, home <me@example.org>"']
    return "\n".join([*head, f"to = {to}", *lines, ""])


def status(daemon):
    return daemon.get("/v1/status")["sinks"][1]


@pytest.fixture
def server(tmp_path):
    with MailServer(tmp_path, "starttls") as server:
        yield server


@pytest.fixture
def changed(origin, start):
    """`changed(sink)` gives a daemon whose feed has changed once, and does with each refresh."""

    def make(sink):
        values = itertools.count()
        origin["/"] = lambda _: {"v": next(values)}
        daemon = start(feed("it", origin.url) + sink)
        daemon.settled("it"), daemon.refresh("it")
        return daemon

    return make


@pytest.mark.parametrize("security", ["starttls", "smtps", None])
def test_a_mail_arrives_in_text_and_html(changed, tmp_path, security):
    with MailServer(tmp_path, security) as server:
        changed(mail(server, *([*LOGIN, f'tls.ca = "{server.ca}"'] if security else [])))
        (message,) = eventually(lambda: server.messages)
    assert (server.envelopes[0].mail_from, server.envelopes[0].rcpt_tos) == ("me@example.org", ["you@example.org"])
    assert message["From"].addresses[0].display_name == "Pollér, home"
    assert message["Subject"] == mail_part(message, "plain") == "it: v 0 → 1"
    assert "<p>it: v 0 → 1</p>" in mail_part(message, "html")
    assert message["Date"].datetime and message["Auto-Submitted"] == "auto-generated"


def test_feed_text_adds_no_header_markup_or_end_of_mail(server, origin, start):
    title = "Hi\r\nBcc: other@example.org\r\n.\r\n<b>=?UTF-8?Q?x?= " + "é" * 300
    origin["/"] = []
    templates = ['each = "change"', 'title = "{item.title}"', r'message = ".\n.\n{item.title} "']
    daemon = start(feed("it", origin.url) + mail(server, *LOGIN, *templates))
    daemon.settled("it")
    origin["/"] = [{"id": 1, "title": title, "url": "javascript:alert(1)", "artwork": 'https://a.example/"><b>'}]
    daemon.refresh("it")
    (message,) = eventually(lambda: server.messages)
    line = "Hi Bcc: other@example.org . <b>=?UTF-8?Q?x?= " + "é" * 300
    assert message["Subject"] == line[:199] + "…" and "Bcc" not in message
    assert mail_part(message, "plain") == f".\n.\n{line}"
    html = mail_part(message, "html")
    assert "<b>" not in html and "javascript" not in html and 'src="https://a.example/%22%3E%3Cb%3E"' in html
    assert max(map(len, server.envelopes[0].content.splitlines())) <= 78


def test_a_mail_that_is_put_off_comes_again_with_the_same_id_through_a_kill(server, changed):
    server.refusals["DATA"] = "451 Try later"
    daemon = changed(mail(server, *LOGIN))
    assert eventually(lambda: status(daemon)["error"]) == "SMTP 451 Try later"
    daemon.refresh("it")
    daemon.kill()
    server.refusals.clear()
    daemon.start()
    eventually(lambda: len(server.messages) == 2)
    assert [message["Subject"] for message in server.messages] == ["it: v 0 → 1", "it: v 1 → 2"]
    first, second = (message["Message-ID"] for message in server.messages)
    assert server.offered[0]["Message-ID"] == first != second


@pytest.mark.parametrize(("stage", "suffix"), [("DATA", ""), ("you@example.org", ", for <you@example.org>")])
def test_a_mail_that_is_refused_for_good_is_skipped(server, changed, stage, suffix):
    server.refusals[stage] = "550-No thanks\r\n550 See our page"
    daemon = changed(mail(server, *LOGIN))
    assert eventually(lambda: status(daemon)["last_skip"])["reason"] == "SMTP 550-No thanks" + suffix
    server.refusals.clear()
    daemon.refresh("it")
    assert eventually(lambda: server.messages)[0]["Subject"] == "it: v 1 → 2"


def test_one_bad_recipient_costs_the_others_nothing(server, changed):
    server.refusals["gone@example.org"] = "550 No such user"
    daemon = changed(mail(server, *LOGIN, to='["gone@example.org", "you@example.org"]'))
    assert "550 No such user, for <gone@example.org>" in eventually(lambda: status(daemon)["warning"])
    assert [envelope.rcpt_tos for envelope in server.envelopes] == [["you@example.org"]]


@pytest.mark.parametrize(("login", "cause"), [([LOGIN[0], 'password = "wrong-password"'], "535"), ([], "530")])
def test_mail_waits_until_the_login_is_mended(server, changed, login, cause):
    daemon = changed(mail(server, *login))
    assert eventually(lambda: status(daemon)["error"]).startswith(f"SMTP {cause}")
    daemon.reload(daemon.config.read_text().split("[sinks.mail]")[0] + mail(server, *LOGIN))
    assert eventually(lambda: server.messages)[0]["Subject"] == "it: v 0 → 1"
    assert "wrong-password" not in daemon.stderr.read_text()


@pytest.mark.parametrize(("security", "cause"), [(None, "STARTTLS"), ("starttls", "certificate")])
def test_nothing_is_sent_where_tls_is_required_and_not_to_be_had(server, changed, tmp_path, security, cause):
    (tmp_path / "other").mkdir()
    with MailServer(tmp_path / "other", security) as other:
        daemon = changed(mail(other, *LOGIN, f'tls.ca = "{server.ca}"'))
        assert cause in eventually(lambda: status(daemon)["error"])
    assert not other.offered and status(daemon)["skipped"] == 0


def test_the_test_command_shows_the_servers_answer(server, changed):
    daemon = changed(mail(server, *LOGIN))
    eventually(lambda: server.messages)
    assert daemon.cli("test", "mail", "--dry-run").stdout.endswith("Subject: it: v 0 → 1\n\nit: v 0 → 1\n")
    assert daemon.cli("test", "mail").stdout == "mail took event 2: SMTP 250 Queued as 7\n"
    assert len({message["Message-ID"] for message in server.messages}) == 2
