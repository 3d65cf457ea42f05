"""Coin prices, and `convert` with them."""

import json
import re

from harness import feed

MARKETS = [
    {"id": "bitcoin", "symbol": "btc", "current_price": 60000},
    {"id": "pebble", "symbol": "peb", "current_price": 0.3},
]


def test_convert_uses_prices_alone_and_with_rates(origin, start):
    origin["/coins"] = MARKETS
    origin["/euro"] = {"base": "EUR", "date": "2026-01-05", "rates": {"USD": 1.25, "JPY": 160}}
    coins = feed("coins", origin.url + "/coins", 'coins = ["Bitcoin", "pebble"]', provider="coingecko")
    daemon = start(coins + feed("euro", origin.url + "/euro", provider="frankfurter"))
    assert daemon.settled("coins")["headline"] == "BTC 60000 USD, PEB 0.3 USD"
    assert daemon.settled("euro")["state"] == "ok"

    def convert(words):
        return re.sub(r"\d+s ago", "now", daemon.cli("convert", *words.split()).stdout)

    assert convert("0.5 btc usd") == "0.50000000 BTC = 30000.00 USD (coins, prices of now)\n"
    assert convert("1 USD PEB") == "1.00 USD = 3.33333333 PEB (coins, prices of now)\n"
    assert convert("10 PEB JPY") == "10.00 PEB = 384 JPY (coins, prices of now; euro, rates of 2026-01-05)\n"
    assert convert("1 EUR USD") == "1.00 EUR = 1.25 USD (euro, rates of 2026-01-05)\n"
    answer = json.loads(convert("48000 EUR BTC --json"))
    assert (answer["result"], answer["feed"], answer["via"]) == (1, "coins", "euro")
    assert 'no rate for "EUR"' in daemon.cli("convert", 1, "BTC", "EUR", "--feed", "coins").stderr
