"""Pairs of replies that cost the most to compare for their size."""

import contextlib
import random
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from origins import ScriptedOrigin
from rig import Pollerd, pollerd

WINDOW = 'lists = [{ path = "$", window = true }]'
RANKED = 'lists = [{ path = "$", ranked = true }]'
POSITIONAL = 'lists = [{ path = "$", positional = true }]'
SET = 'lists = [{ path = "$", key = "@" }]'
CONFIRM = "confirm = 2"


@dataclass
class Pair:
    old: str
    new: str
    settings: str = ""
    provider: str = "json"


def joined(items: Iterable[object], brackets: str = "[]") -> str:
    return brackets[0] + ",".join(map(str, items)) + brackets[1]


def pairs(size: int) -> dict[str, Callable[[], Pair]]:
    """No reply is longer than `size` by more than a few bytes."""
    chance = random.Random(1)

    def copies(item: str, room: int = size) -> str:
        return joined([item] * (room // (len(item) + 1)))

    def drawn(values: range) -> str:
        return joined(chance.choices(values, k=size // (len(str(values[-1])) + 1)))

    def shuffled(item: str, value: int = 0) -> str:
        count = size // (len(item % (size // 10, value)) + 1)
        return joined(item % (n, value) for n in chance.sample(range(count), count))

    def members(value: int, step: int = 1) -> str:
        return joined((f'"{n:x}":{value}' for n in range(size // 10)[::step]), "{}")

    def everything(item: str, settings: str = "") -> Callable[[], Pair]:
        return lambda: Pair(copies(item % 1), copies(item % 2), settings)

    def named(length: int, digit: int, room: int) -> str:
        return f'{{"{"n" * length}":{copies(str(digit), room)}}}'

    def staircase(digit: int) -> str:
        return f'{{"{"n" * (size // 2)}":' + f"[{copies(str(digit), size // 500)}," * 240 + "0" + "]" * 240 + "}"

    def distinct(start: int) -> str:
        return joined(range(start, start + size // (len(str(size - 1)) + 1)))

    def news(first: int) -> str:
        items = (f"<item><guid>{n}</guid></item>" for n in range(first, first + size // 33))
        return f"<rss><channel>{''.join(items)}</channel></rss>"

    def json_news(first: int) -> str:
        items = joined(f'{{"id":{n},"title":"a"}}' for n in range(first, first + size // 26))
        return f'{{"version":"https://jsonfeed.org/version/1.1","title":"News","items":{items}}}'

    def elements(element: str) -> str:
        return f"<r>{element * (size // len(element))}</r>"

    deep = "[" * 250 + "%d" + "]" * 250
    levels = 'rules = [{ path = "$", levels = [2], hysteresis = 1 }]'
    return {
        "Digits come": lambda: Pair("[]", copies("0")),
        "Digits go": lambda: Pair(copies("0"), "[]"),
        "Digits all change": everything("%d"),
        "Digits at random": lambda: Pair(drawn(range(10)), drawn(range(10))),
        "Bits at random": lambda: Pair(drawn(range(2)), drawn(range(2))),
        "Numbers at random": lambda: Pair(drawn(range(size // 45)), drawn(range(size // 45))),
        "Empty objects become lists": lambda: Pair(copies("{}"), copies("[]")),
        "Small lists all change": everything("[%d]"),
        "Small objects all change": everything('{"a":%d}'),
        "Lists of records all change": everything('[{"a":"x","b":%d}]'),
        "Members all change, in reverse": lambda: Pair(members(1), members(2, step=-1)),
        "Deep nesting": everything(deep),
        "A long name over many changes": lambda: Pair(named(size // 2, 1, size // 2), named(size // 2, 2, size // 2)),
        "Changes at every depth under a long name": lambda: Pair(staircase(1), staircase(2)),
        "The largest event": lambda: Pair(named(33, 1, size * 2 // 5), named(33, 2, size * 2 // 5)),
        "Keyed records shuffled and changed": lambda: Pair(
            shuffled('{"id":%d,"v":%d}'), shuffled('{"id":%d,"v":%d}', 1)
        ),
        "Unkeyed records shuffled": lambda: Pair(shuffled('{"sku":%d,"v":%d}'), shuffled('{"sku":%d,"v":%d}')),
        "A ranked list at random": lambda: Pair(drawn(range(10)), drawn(range(10)), RANKED),
        "A set at random": lambda: Pair(drawn(range(5)), drawn(range(5, 10)), SET),
        "A positional list": everything("%d", POSITIONAL),
        "A window fills": lambda: Pair("[]", copies("0"), WINDOW),
        "A window turns over": everything("%d", WINDOW),
        "A window with a name turns over": lambda: Pair(
            named(4, 1, size), named(4, 2, size), 'lists = [{ path = "$.*", window = true }]'
        ),
        "A ranked window turns over": everything("%d", 'lists = [{ path = "$", window = true, ranked = true }]'),
        "A window of distinct items turns over": lambda: Pair(distinct(0), distinct(size // 2), WINDOW),
        "News turns over": lambda: Pair(news(0), news(size // 9), provider="rss"),
        "News as JSON turns over": lambda: Pair(json_news(0), json_news(size // 9), provider="rss"),
        "Elements all change": lambda: Pair(elements("<a/>"), elements("<a>1</a>"), provider="xml"),
        "A threshold on each": everything("%d", 'rules = [{ path = "$[*]", min_change = 5 }]'),
        "A rule on every value": everything("[%d,0]", 'rules = [{ path = "$..*", min_change = 5 }]'),
        "Levels to remember": everything("%d", levels),
        "Changes to confirm": everything("%d", CONFIRM),
        "Additions to confirm": lambda: Pair("[]", drawn(range(size)), CONFIRM),
        "Deep changes to confirm": everything(deep, CONFIRM),
        "A rank to confirm": lambda: Pair("[1," + copies("0")[1:], copies("0"), f"{RANKED}\n{CONFIRM}"),
    }


def measure(pair: Pair) -> tuple[str, float, float, float]:
    """Polls the old reply, the new one twice, and the old one again.

    Gives what the new one was told as, the whole daemon's CPU in seconds and peak RSS in MB until then, and its peak
    RSS at the end.
    """
    with contextlib.closing(ScriptedOrigin()) as origin:
        origin.bodies["/it"] = pair.old.encode()
        config = f'[feeds.it]\nprovider = "{pair.provider}"\nurl = "{origin.url}/it"\nevery = "1h"\n{pair.settings}\n'
        with pollerd(config) as daemon:
            daemon.settle()
            for _ in range(2):
                origin.refresh(daemon, "it", pair.new)
                wait_until_idle(daemon)
            cpu, peak = daemon.cpu, daemon.megabytes("VmHWM")
            error = daemon.get("/v1/feeds/it")["error"]
            newest = daemon.get("/v1/status")["event_id"]
            origin.refresh(daemon, "it", pair.old)
            wait_until_idle(daemon)
            last_peak = daemon.megabytes("VmHWM")
            return f"fails: {error['kind']}" if error else sizes_of_events(daemon, newest), cpu, peak, last_peak


def wait_until_idle(daemon: Pollerd) -> None:
    """The log prints a poll's events after they are stored."""
    cpu = 0.0
    while daemon.cpu - cpu > 0.002:
        cpu = daemon.cpu
        time.sleep(0.1)


def sizes_of_events(daemon: Pollerd, newest: int) -> str:
    sizes = []
    for after in range(1, newest):
        changes = daemon.get(f"/v1/events?after={after}&limit=1")["events"][0]["changes"]
        sizes.append("counted" if any("counts" in change for change in changes) else f"{len(changes):,}")
    return " + ".join(sizes) or "none"
