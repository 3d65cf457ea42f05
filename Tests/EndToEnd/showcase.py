"""Feeds of every kind for the site to show, and the site itself."""

import contextlib
import email.utils
import http.client
import math
import re
import struct
import subprocess
import time
import zlib

from harness import ENVIRONMENT, POLLERD, Reply, feed

STARTED = time.time()
SONGS = ["Low Tide", "Paper Orbit", "Winter Letters", "Electric Boats", "Midnight Radio", "Slow Light", "Glass Harbour"]
BANDS = ["Ana Sol", "The Pollers", "Backoff Choir", "Étag"]
STORIES = ["The ferry runs again", "A new light for the north pier", "Herring are back in the bay", "Storm repairs end"]
NOTE = "Some requests to the API are slow. We have found the cause in {} and expect a fix within the next {}."


class Site:
    """`pollerd web` on a free port."""

    def __init__(self, daemon, *arguments, listen="127.0.0.1:0"):
        command = [POLLERD, "web", "--socket", daemon.socket, "--listen", listen, *arguments]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT)
        self.url, port = re.search(r"(http://.*:(\d+))/", self.process.stdout.readline()).groups()
        self.port = int(port)

    def close(self):
        self.process.kill()
        self.process.communicate()

    def ask(self, path, method="GET", headers=None):
        """The response, with its body as `text`."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request(method, path, headers=headers or {})
            response = connection.getresponse()
            response.text = response.read().decode(errors="replace")
            return response


def cover(number):
    """A PNG of its own colours."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    def pixel(x, y):
        return bytes(int(140 + 90 * math.sin(number * 2.4 + shift + (x + y) / 40)) for shift in (0, 2, 4))

    rows = b"".join(b"\0" + b"".join(pixel(x, y) for x in range(32)) for y in range(32))
    head = struct.pack(">IIBBBBB", 32, 32, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def weather(step):
    now = int(time.time()) // 3600 * 3600
    hours = range(1, 24 * 7)
    codes = [[0, 2, 3, 61, 2, 71, 0, 1][hour // 20 % 8] for hour in hours]
    return {
        "utc_offset_seconds": 3600,
        "current": {
            "time": now,
            "temperature_2m": round(2 + 3.5 * math.sin(step / 4), 1),
            "relative_humidity_2m": round(70 + 12 * math.cos(step / 5)),
            "pressure_msl": round(1012 + step / 6, 1),
            "wind_speed_10m": round(4 + math.sin(step / 2), 1),
            "weather_code": 2,
            "is_day": 1,
        },
        "hourly": {
            "time": [now + 3600 * hour for hour in hours],
            "temperature_2m": [round(1 + 4 * math.cos(hour / 3.8) + 3 * math.sin(hour / 40), 1) for hour in hours],
            "precipitation": [0.3 if code > 60 else 0 for code in codes],
            "precipitation_probability": [80 if code > 60 else 10 * code for code in codes],
            "weather_code": codes,
        },
    }


def rates(step):
    waves = {"USD": (1.1617, 0.012, 3), "GBP": (0.8652, 0.005, 5), "JPY": (185.24, -1.5, 7), "CHF": (0.9286, 0.002, 2)}
    found = {name: round(mean + swing * math.sin(step / pace), 4) for name, (mean, swing, pace) in waves.items()}
    found["JPY"] = round(found["JPY"], 2)
    return {"base": "EUR", "date": "2027-01-05", "rates": found}


def chart(url, order):
    def song(number):
        artist = {"name": BANDS[number % len(BANDS)]}
        return {"id": number + 1, "title": SONGS[number], "artist": artist, "cover": f"{url}/cover/{number}"}

    return {"data": [song(number) for number in order]}


def news(count):
    hour = STARTED // 3600 * 3600
    items = [
        f"<item><guid>{title}</guid><title>{title}</title><link>https://news.example/{number}</link>"
        f"<pubDate>{email.utils.formatdate(hour - 7200 * (4 - number))}"
        f"</pubDate><description>&lt;p&gt;{title}, the harbour master said on Tuesday.&lt;/p&gt;</description></item>"
        for number, title in enumerate(STORIES[:count])
    ]
    return f"<rss><channel><title>Harbour news</title>{''.join(reversed(items))}</channel></rss>"


def status_page(state, note):
    components = [("API", state), ("Website", "operational"), ("Webhooks", "operational")]
    return {
        "page": {"id": "kctbh9vrtdwd", "name": "Harbour", "url": "https://status.example"},
        "components": [{"id": f"c{n}", "name": name, "status": status} for n, (name, status) in enumerate(components)],
        "incidents": [{"id": "i1", "name": "Slow API", "note": note}],
        "status": {"indicator": "minor", "description": "Partly degraded service"},
    }


def config(origin):
    """Scripts the first replies, and gives the config that reads them."""
    url = origin.url
    flood = {"id": "w1", "status": "Actual", "event": "Flood Warning", "severity": "Severe", "areaDesc": "Essex"}
    flood |= {"ends": "2099-01-01T12:00:00Z", "description": "The river is rising. Move to higher ground."}
    origin.replies |= {f"/cover/{number}": cover(number) for number in range(len(SONGS))}
    origin.replies |= {
        "/oslo": weather(0),
        "/euro": rates(0),
        "/songs": chart(url, [0, 1, 2, 3, 4, 5]),
        "/news": news(3),
        "/status": status_page("operational", NOTE.format("a cache", "two hours")),
        "/boston": {"features": [{"properties": flood}]},
        "/shop": Reply(status=403),
    }
    place = ("latitude = 59.9", "longitude = 10.7")
    forecast = ("forecast = true", 'alerts = ["frost"]', 'rules = [{ path = "temperature", levels = [0] }]')
    levels = 'rules = [{ path = "rates", min_change = "0.5%" }, { path = "rates.USD", levels = [1.17] }]'
    return "".join(
        [
            feed("oslo", f"{url}/oslo", *place, *forecast, provider="open-meteo"),
            feed("euro", f"{url}/euro", levels, provider="frankfurter"),
            feed("songs", f"{url}/songs", provider="deezer"),
            feed("news", f"{url}/news", provider="rss"),
            feed("status", f"{url}/status"),
            feed("boston", f"{url}/boston", *place, provider="nws"),
            feed("shop", f"{url}/shop"),
        ]
    )


def live_through(origin, daemon, steps, pause=0):
    """Gives each feed a past."""
    for each in daemon.get("/v1/feeds")["feeds"]:
        daemon.settled(each["feed"])
    for step in range(1, steps + 1):
        origin["/oslo"], origin["/euro"] = weather(step), rates(step)
        daemon.refresh("oslo"), daemon.refresh("euro")
        time.sleep(pause)
    origin["/songs"], origin["/news"] = chart(origin.url, [2, 0, 6, 1, 3, 4]), news(4)
    origin["/status"] = status_page("degraded", NOTE.format("the main database", "hour"))
    for name in "songs", "news", "status":
        daemon.refresh(name)
