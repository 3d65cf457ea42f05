"""The site's unit."""

from harness import eventually

# The container has no curl.
REQUEST = r"GET / HTTP/1.0\r\nHost: localhost\r\n\r\n"
FETCH = f"""bash -c 'exec 3<>/dev/tcp/127.0.0.1/9773 && printf "{REQUEST}" >&3 && cat <&3'"""


def test_the_site_is_off_until_it_is_started_and_then_only_reads(system, service):
    assert system.run("systemctl show -P UnitFileState pollerd-web") == "disabled"
    assert system.run("systemctl show -P ActiveState pollerd-web") == "inactive"
    system.run("systemctl start pollerd-web")
    try:
        eventually(lambda: "/feeds/tide" in system.run(f"{FETCH} || true"))
        assert system.run("systemctl show -P UID pollerd-web") not in ("0", system.run("id -u pollerd"))
    finally:
        system.run("systemctl stop pollerd-web")
