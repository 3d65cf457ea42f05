"""What the sandbox leaves to a feed's command and to its file."""

from harness import eventually


def test_a_command_works_inside_the_sandbox(system, service):
    system.run("install -d -m 777 /srv/open; echo 7 >/etc/pollerd/level; chmod 644 /etc/pollerd/level")
    script = "touch /srv/open/by-command; ls /home/member >&2 && exit 1; cat level"
    service.restart(f'[feeds.level]\nprovider = "json"\ncommand = ["sh", "-c", "{script}"]')
    service.settled("level")
    assert service.get("/v1/feeds/level")["data"] == 7
    assert not system.path("/srv/open/by-command").exists()


def test_a_file_of_another_user_is_read_but_not_one_in_a_home(system, service):
    system.run("for f in /srv/level /home/member/level; do echo 8 >$f; chmod 644 $f; done; chmod 755 /home/member")
    service.restart(
        '[feeds.shared]\nprovider = "json"\nfile = "/srv/level"',
        '[feeds.private]\nprovider = "json"\nfile = "/home/member/level"',
    )
    service.settled("shared")
    assert service.get("/v1/feeds/shared")["data"] == 8
    assert eventually(lambda: service.get("/v1/feeds/private")["error"])["kind"] == "file"
