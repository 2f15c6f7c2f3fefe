import os
import subprocess

import httpx
import pytest
import requests

from integrations.certificates import certificate_problem
from tests.fakes.model import FakeModel
from tests.fakes.tls import Authority


def with_httpx(url):
    with pytest.raises(httpx.ConnectError) as raised:
        httpx.get(url)
    return raised.value


def with_requests(url):
    with pytest.raises(requests.ConnectionError) as raised:
        requests.get(url)
    return raised.value


def with_git(url):
    environment = os.environ | {"LC_ALL": "C"}
    return subprocess.run(
        ["git", "ls-remote", f"{url}/shop.git"], capture_output=True, text=True, env=environment
    ).stderr


SETTINGS = [(with_httpx, "SSL_CERT_FILE"), (with_requests, "REQUESTS_CA_BUNDLE"), (with_git, "GIT_SSL_CAINFO")]
CLIENTS = pytest.mark.parametrize(("fail", "setting"), SETTINGS)


@CLIENTS
def test_an_unknown_authority_names_the_setting(tmp_path, fail, setting):
    with FakeModel(Authority(tmp_path).context()) as server:
        assert f"set {setting}" in certificate_problem(fail(server.url), setting)


# Git with GnuTLS words an expired certificate as it does an unknown authority.
@pytest.mark.parametrize(
    ("fail", "setting", "flaw", "words"),
    [(*client, {"address": "127.0.0.2"}, "host name") for client in SETTINGS]
    + [(*client, {"expired": True}, "expired") for client in SETTINGS[:2]],
)
def test_a_flawed_certificate_is_not_blamed_on_its_authority(tmp_path, monkeypatch, fail, setting, flaw, words):
    authority = Authority(tmp_path)
    monkeypatch.setenv(setting, str(authority.file))
    with FakeModel(authority.context(**flaw)) as server:
        assert words in certificate_problem(fail(server.url), setting)


@CLIENTS
def test_a_server_that_is_down_has_no_certificate_problem(tmp_path, fail, setting):
    with FakeModel(Authority(tmp_path).context()) as server:
        pass
    assert certificate_problem(fail(server.url), setting) is None
