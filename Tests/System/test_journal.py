import json

from harness import eventually, feed


def test_a_change_is_found_by_its_feed_with_its_fields(system, service):
    event_id = service.change()
    (entry,) = eventually(lambda: system.journal(f"POLLERD_FEED=tide POLLERD_EVENT_ID={event_id}"))
    old, new = service.height - 1, service.height
    assert entry["MESSAGE"] == f"tide: height {old} → {new}"
    assert (entry["POLLERD_TYPE"], entry["POLLERD_PATH"], entry["PRIORITY"]) == ("changed", "/height", "6")
    assert (entry["SYSLOG_IDENTIFIER"], entry["_SYSTEMD_UNIT"]) == ("pollerd", "pollerd.service")
    assert json.loads(entry["POLLERD_EVENT"]) == service.get(f"/v1/events?after={event_id - 1}")["events"][0]


def test_the_catalog_explains_every_type_of_event(system, service, origin):
    service.restart(feed("buoy", origin.url + "/buoy"))
    eventually(lambda: system.journal("POLLERD_FEED=buoy POLLERD_TYPE=failed"))
    for depth in (1, 2):
        origin["/buoy"] = {"depth": depth}
        system.run("pollerd refresh buoy")
    eventually(lambda: system.journal("POLLERD_FEED=buoy POLLERD_TYPE=changed"))
    explained = system.run("journalctl --catalog POLLERD_FEED=buoy")
    for subject in ("is failing", "recovered", "has its first data", "changed"):
        assert f"Subject: Feed buoy {subject}" in explained


def test_an_alert_is_a_notice_with_its_name_and_an_explanation(system, service, origin):
    origin["/river"] = {"level": 5}
    service.restart(feed("river", origin.url + "/river", 'alerts = [{ name = "flood", when = "level > 4" }]'))
    eventually(lambda: system.journal("POLLERD_ALERT=flood"))
    origin["/river"] = {"level": 3}
    system.run("pollerd refresh river")
    eventually(lambda: system.journal("POLLERD_ALERT=flood POLLERD_TYPE=resolved"))
    entries = system.journal("POLLERD_ALERT=flood")
    assert [(entry["POLLERD_TYPE"], entry["PRIORITY"]) for entry in entries] == [("alert", "5"), ("resolved", "6")]
    explained = system.run("journalctl --catalog POLLERD_ALERT=flood")
    for subject in ("is in force", "has ended"):
        assert f"Subject: Alert flood of feed river {subject}" in explained


def test_feed_text_cannot_forge_a_field(system, service, origin):
    text = "x\nPOLLERD_FEED=forged\nPRIORITY=0\n\x1b[2J"
    origin["/notes"] = {"note": "plain"}
    service.restart(feed("notes", origin.url + "/notes"))
    service.settled("notes")
    origin["/notes"] = {"note": text, text: 1}
    system.run("pollerd refresh notes")
    (entry,) = eventually(lambda: system.journal("POLLERD_FEED=notes POLLERD_TYPE=changed"))
    assert system.journal("POLLERD_FEED=forged") == []
    assert entry["PRIORITY"] == "6"
    assert all(field.isprintable() for field in [entry["MESSAGE"], *entry["POLLERD_PATH"]])
    assert text in [change["new"] for change in json.loads(entry["POLLERD_EVENT"])["changes"]]


def test_a_stalled_journal_holds_up_nobody_and_gets_every_event_after(system, service, origin):
    # More than the journal's socket can buffer, and than this journal's rate limit would let through.
    total = 3000
    origin["/busy"] = lambda request: {"time": request.time}
    busy = [feed(f"busy{n}", f"{origin.url}/busy?n={n}", every="100ms") for n in range(100)]
    first = service.change()
    cursor = eventually(lambda: system.journal(f"POLLERD_FEED=tide POLLERD_EVENT_ID={first}"))[-1]["__CURSOR"]

    system.run("systemctl kill --signal STOP systemd-journald")
    try:
        service.configure(*busy)
        system.run("pollerd reload")
        eventually(lambda: service.get("/v1/status")["event_id"] > first + total, timeout=170)
        service.configure()
        system.run("pollerd reload")
        service.height += 1
        system.run("pollerd refresh tide")
        assert system.run("pollerd get tide height") == str(service.height)
        status = service.get("/v1/status")
        assert status["sinks"][0]["lag"] > 0
    finally:
        system.run("systemctl kill --signal CONT systemd-journald")

    eventually(lambda: system.journal(f"POLLERD_EVENT_ID={status['event_id']}"), timeout=120)
    logged = map(
        int, system.run(f"journalctl -o cat --output-fields POLLERD_EVENT_ID --after-cursor '{cursor}'").split()
    )
    assert list(logged) == list(range(first + 1, status["event_id"] + 1))
