"""The forms of an OAuth2 token's request."""

import urllib.parse

import pytest
from harness import Reply, feed, pollerd

SECRET = "s3cret &=+ value"


def attempt(origin, tmp_path, keys, *options):
    auth = f'auth = {{ token_url = "{origin.url}/token", client_id = "me", client_secret = "{SECRET}", {keys} }}'
    (tmp_path / "c.toml").write_text(feed("it", origin.url + "/it", auth))
    return pollerd("try", "it", "--config", tmp_path / "c.toml", *options)


@pytest.mark.parametrize(
    ("keys", "form"),
    [
        (
            'params.audience = "https://a.test/?x"',
            {"grant_type": "client_credentials", "audience": "https://a.test/?x"},
        ),
        ('params.grant_type = "account", scopes = ["a", "b"]', {"grant_type": "account", "scope": "a b"}),
        ('credentials_in = "body"', {"grant_type": "client_credentials", "client_id": "me", "client_secret": SECRET}),
    ],
)
def test_the_token_is_asked_for_as_the_config_says(origin, tmp_path, keys, form):
    origin["/token"] = {"access_token": "granted"}
    origin["/it"] = lambda request: [request.headers["Authorization"]]
    assert attempt(origin, tmp_path, keys).stdout == '["Bearer granted"]\n'
    [request] = origin.seen("/token")
    assert sorted(urllib.parse.parse_qsl(request.body.decode())) == sorted(form.items())
    assert ("Authorization" in request.headers) == ("client_secret" not in form)


def test_a_form_that_is_echoed_shows_no_secret(origin, tmp_path):
    origin["/token"] = lambda request: Reply({"error": request.body.decode()}, status=400)
    result = attempt(origin, tmp_path, 'credentials_in = "body", params.password = "hunter2hunter2"', "-v")
    assert "cannot get an access token: HTTP 400" in result.stderr
    assert "s3cret" not in result.stderr and "hunter2" not in result.stderr


def test_a_form_with_the_secret_follows_no_redirect_to_another_origin(origin, other_origin, tmp_path):
    origin["/token"] = Reply(status=307, headers={"Location": other_origin.url + "/token"})
    assert attempt(origin, tmp_path, 'credentials_in = "body"').returncode == 1
    assert [request for request in other_origin.requests if b"s3cret" in request.body] == []
