"""What an MQTT sink with `home_assistant` leaves at Mosquitto, read as Home Assistant would read it."""

import json
import re
import subprocess

import pytest
from brokers import Mosquitto
from harness import Reply, eventually, feed

DISCOVERY_TOPIC = re.compile(r"homeassistant/(sensor|binary_sensor)/[A-Za-z0-9_-]+/[A-Za-z0-9_-]+/config")
VALUE_TEMPLATE = re.compile(r"\{\{ value_json\.get\('([A-Za-z0-9_-]+)'\) \}\}")


class Home:
    def __init__(self, broker):
        self.broker = broker

    def sink(self, *lines, on="true"):
        url = f'url = "mqtt://127.0.0.1:{self.broker.port}"'
        return "\n".join(["[sinks.home]", 'type = "mqtt"', url, f"home_assistant = {on}", *lines, ""])

    def retained(self):
        """Every retained message, by topic. They come in the order of the subscriptions, so `end` is the last."""
        address = ["-h", "127.0.0.1", "-p", str(self.broker.port)]
        subprocess.run(["mosquitto_pub", *address, "-q", "1", "-r", "-t", "end", "-m", "."], check=True)
        topics = ["-t", "homeassistant/#", "-t", "pollerd/#", "-t", "end"]
        messages = {}
        command = ["mosquitto_sub", *address, *topics, "-F", "%r %t %x", "-W", "30"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as reader:
            for line in reader.stdout:
                is_retained, topic, payload = line.split(" ")
                if topic == "end":
                    break
                if is_retained == "1":
                    messages[topic] = bytes.fromhex(payload).decode()
            reader.kill()
        return messages

    def entities(self):
        """Each discovery message with the entity's `state`, by `FEED: NAME`."""
        messages = self.retained()
        entities = {}
        for topic in (topic for topic in messages if topic.startswith("homeassistant/")):
            entity = json.loads(messages[topic]) | {"platform": DISCOVERY_TOPIC.fullmatch(topic)[1]}
            states = json.loads(messages.get(entity["state_topic"], "{}"))
            signs = [
                states.get("availability") if "value_template" in sign else messages.get(sign["topic"])
                for sign in entity["availability"]
            ]
            state = states.get(VALUE_TEMPLATE.fullmatch(entity["value_template"])[1])
            entity["state"] = state if set(signs) == {"online"} else "unavailable"
            entities[f"{entity['device']['name']}: {entity['name']}"] = entity
        return entities

    def states(self):
        return {name: entity["state"] for name, entity in self.entities().items()}

    def comes_to_show(self, wanted):
        """Waits until the entities include these, with these states, and gives them all."""
        eventually(lambda: wanted.items() <= self.states().items())
        return self.entities()

    def comes_to_have_only(self, *names):
        """Leaves out the two entities that every feed has."""
        eventually(lambda: {name for name in self.states() if not name.endswith(("Problem", "Headline"))} == {*names})


@pytest.fixture
def home(tmp_path):
    broker = Mosquitto(tmp_path)
    broker.start()
    yield Home(broker)
    broker.stop()


def described(entity):
    return entity.get("device_class"), entity.get("unit_of_measurement"), entity.get("state_class")


def weather(forecast):
    now = 1_800_000_000
    reply = {"current": {"time": now, "temperature_2m": 41.5, "wind_speed_10m": 9, "weather_code": 0, "is_day": 1}}
    reply["current_units"] = {"temperature_2m": "°F", "wind_speed_10m": "mp/h"}
    if forecast:
        reply["hourly"] = {"time": [now + 3600], "temperature_2m": [30], "precipitation": [0]}
        reply["hourly_units"] = {"temperature_2m": "°F", "precipitation": "inch"}
    return reply


def test_weather_has_units_and_a_missing_forecast_keeps_its_entities(home, origin, start):
    origin["/"] = weather(forecast=True)
    config = feed("nyc", origin.url, "latitude = 1", "longitude = 2", 'units = "imperial"', provider="open-meteo")
    daemon = start(home.sink() + config + "forecast = true")
    entities = home.comes_to_show({"nyc: Temperature": 41.5, "nyc: Low in 24 hours": 30, "nyc: Next rain": None})
    assert described(entities["nyc: Temperature"]) == ("temperature", "°F", "measurement")
    assert described(entities["nyc: Wind speed"]) == ("wind_speed", "mph", "measurement")
    assert described(entities["nyc: Rain in 3 hours"]) == ("precipitation", "in", None)
    assert (entities["nyc: Is day"]["platform"], entities["nyc: Is day"]["state"]) == ("binary_sensor", "ON")
    origin["/"] = weather(forecast=False)
    daemon.refresh("nyc")
    assert home.comes_to_show({"nyc: Low in 24 hours": None}).keys() == entities.keys()
    daemon.reload(home.sink() + config)
    home.comes_to_have_only("nyc: Temperature", "nyc: Wind speed", "nyc: Condition", "nyc: Is day")


def test_rates_and_charts(home, origin, start):
    origin["/rates"] = {"base": "EUR", "date": "2027-01-05", "rates": {"USD": 1.2}}
    origin["/chart"] = {"feed": {"results": [{"id": "1", "artistName": "Al"}, {"id": "2", "artistName": "Bo"}]}}
    config = feed("euro", f"{origin.url}/rates", provider="frankfurter")
    start(home.sink() + config + feed("bo", f"{origin.url}/chart", 'artists = ["Bo"]', provider="apple-music"))
    entities = home.comes_to_show({"euro: EUR to USD": 1.2, "bo: Best rank": 2, "bo: Items count": 1})
    assert described(entities["euro: EUR to USD"]) == (None, "USD", "measurement")


def test_values_follow_the_data_and_a_null_is_unknown(home, origin, start):
    origin["/"] = {"level": 1, "open": True, "seen": {"at": "2027-01-05T10:00:00+01:00"}}
    daemon = start(home.sink() + feed("it", origin.url))
    entities = home.comes_to_show({"it: Level": 1, "it: Open": "ON", "it: Seen at": "2027-01-05T09:00:00Z"})
    assert entities["it: Seen at"]["device_class"] == "timestamp"
    origin["/"] = {"level": None, "open": "ajar"}
    daemon.restart().refresh("it")
    home.comes_to_have_only("it: Level", "it: Open")
    entities = home.comes_to_show({"it: Level": None, "it: Open": "ajar"})
    assert not any("binary_sensor/pollerd-it/data" in topic for topic in home.retained())


def test_values_are_unavailable_while_stale_and_everything_is_without_the_daemon(home, origin, start):
    origin["/"] = {"v": 1}
    config = home.sink() + feed("it", origin.url)
    daemon = start(config)
    home.comes_to_show({"it: V": 1, "it: Problem": "OFF"})
    origin["/"] = Reply(status=500)
    daemon.refresh("it")
    home.comes_to_show({"it: V": 1, "it: Problem": "ON"})
    origin["/"] = {"v": 2}
    daemon.reload(config + 'stale_after = "2s"')
    daemon.refresh("it")
    home.comes_to_show({"it: V": "unavailable", "it: Problem": "ON"})
    daemon.reload(config)
    for end in (daemon.kill, daemon.stop):
        home.comes_to_show({"it: V": 2, "it: Problem": "OFF"})
        end()
        home.comes_to_show({"it: V": "unavailable", "it: Problem": "unavailable"})
        daemon.start()


def test_a_feed_with_no_data_for_now_keeps_its_entities(home, origin, start):
    origin["/"] = {"v": 1}
    daemon = start(home.sink() + feed("it", origin.url))
    home.comes_to_show({"it: V": 1})
    daemon.reload(home.sink() + feed("it", f"{origin.url}/missing"))
    home.comes_to_show({"it: V": "unavailable", "it: Problem": "ON"})


def test_what_leaves_the_config_takes_its_entities_along(home, origin, start):
    origin["/"] = {"v": 1, "w": 2}
    a, b, c, d = (feed(name, origin.url, 'ignore = ["w"]') for name in "abcd")
    daemon = start(home.sink() + a + b + c + feed("d", origin.url))
    home.comes_to_have_only("a: V", "b: V", "c: V", "d: V", "d: W")
    daemon.reload(home.sink() + b + c + d)
    home.comes_to_have_only("b: V", "c: V", "d: V")
    daemon.kill()
    daemon.config.write_text(home.sink() + c + d)
    daemon.start()
    home.comes_to_have_only("c: V", "d: V")
    daemon.reload(home.sink('feeds = ["d"]') + c + d)
    home.comes_to_have_only("d: V")
    home.comes_to_show({"d: V": 1})
    daemon.reload(home.sink(on="false") + c + d)
    eventually(lambda: not any(re.match("homeassistant/|pollerd/states/", topic) for topic in home.retained()))


def test_alerts_and_values_come_and_go_with_the_config(home, origin, start):
    origin["/"] = {"v": 1}
    config = home.sink() + feed("it", origin.url)
    high = '{ name = "too-high", when = "v > 5" }'
    daemon = start(config + f'values = {{ half = "v / 2" }}\nalerts = [{high}, "stale"]')
    home.comes_to_show({"it: Too high": "OFF", "it: Stale": "OFF", "it: Half": 0.5})
    origin["/"] = {"v": 6}
    daemon.refresh("it")
    home.comes_to_show({"it: Too high": "ON", "it: Half": 3})
    origin["/"] = {"w": 0}
    daemon.refresh("it")
    home.comes_to_show({"it: Too high": "ON", "it: Half": None, "it: W": 0})
    daemon.kill()
    daemon.config.write_text(config + 'alerts = ["stale"]')
    daemon.start()
    home.comes_to_have_only("it: W", "it: Stale")
    daemon.reload(config)
    home.comes_to_have_only("it: W")


def test_a_value_that_changes_its_type_has_no_state_while_its_entity_changes(home, origin, start):
    origin["/"] = {"v": "n/a"}
    daemon = start(home.sink() + feed("it", origin.url))
    home.comes_to_show({"it: V": "n/a"})
    topics = ["-t", "homeassistant/+/+/data-v/config", "-t", "pollerd/states/it"]
    command = ["mosquitto_sub", "-h", "127.0.0.1", "-p", str(home.broker.port), *topics, "-C", "5", "-W", "30"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as reader:
        reader.stdout.readline(), reader.stdout.readline()
        origin["/"] = {"v": 5}
        daemon.refresh("it")
        blank, entity, state = map(json.loads, reader.stdout)
    assert ("data-v" in blank, entity["state_class"], state["data-v"]) == (False, "measurement", 5)


def test_a_restarted_broker_gets_everything_again(home, origin, start):
    origin["/"] = {"v": 1}
    start(home.sink() + feed("it", origin.url))
    home.comes_to_show({"it: V": 1})
    home.broker.stop()
    home.broker.start()
    home.comes_to_show({"it: V": 1, "it: Problem": "OFF"})


def test_denied_discovery_is_named_and_holds_up_no_event(home, origin, start):
    origin["/"] = {"v": 1}
    home.broker.stop()
    home.broker.start(allowed=["pollerd/#", "end"])
    daemon = start(home.sink() + feed("it", origin.url))

    def status():
        return daemon.get("/v1/status")["sinks"][1]

    assert "the Home Assistant entities of it" in eventually(lambda: status()["warning"])
    eventually(lambda: status()["cursor"] == 1)
    home.broker.allow(["#"])
    home.comes_to_show({"it: V": 1})
    eventually(lambda: status()["warning"] is None)


def test_odd_names_and_texts_stay_text(home, origin, start):
    names = ["a/b", "a+b", "a#b", "a b", "a_b", "') }}{{ 7 * 7 }}", "", "\0\n", "é" * 5000, "é" * 5001]
    origin["/"] = {name: f"{{{{ {number} }}}}" + "x" * 300 for number, name in enumerate(names)}
    start(home.sink() + feed('"a.b"', origin.url))

    def configs():
        return {topic: json.loads(text) for topic, text in home.retained().items() if "/data" in topic}

    eventually(lambda: len(configs()) == len(names))
    states = json.loads(home.retained()["pollerd/states/a.b"])
    assert all(DISCOVERY_TOPIC.fullmatch(topic) and len(config["name"]) <= 80 for topic, config in configs().items())
    texts = sorted(states[VALUE_TEMPLATE.fullmatch(config["value_template"])[1]] for config in configs().values())
    assert [(text[:7], len(text)) for text in texts] == [(f"{{{{ {number} }}}}", 255) for number in range(10)]


def test_a_large_feed_gives_its_topmost_values_in_a_small_state(home, origin, start):
    origin["/"] = {"deep": {f"k{number}": number for number in range(50_000)}, "rows": [0] * 50_000, "total": 7}
    daemon = start(home.sink() + feed("big", origin.url))
    entities = home.comes_to_show({"big: Total": 7, "big: Rows count": 50_000, "big: Deep k61": 61})
    assert len(entities) == 64 + 2
    assert len(home.retained()["pollerd/states/big"]) < 2000
    assert "only the first 64 values of big" in daemon.stderr.read_text()


def test_another_prefix_moves_the_entities(home, origin, start):
    origin["/"] = {"v": 1}
    daemon = start(home.sink('discovery_prefix = "pollerd/ha"') + feed("it", origin.url))
    eventually(lambda: "pollerd/ha/sensor/pollerd-it/data-v/config" in home.retained())
    daemon.reload(home.sink() + feed("it", origin.url))
    home.comes_to_show({"it: V": 1})
    assert not any(topic.startswith("pollerd/ha/") for topic in home.retained())
