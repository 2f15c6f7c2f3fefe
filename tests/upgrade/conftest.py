"""Makes `daemon` start on what a past release stored. A test module names that release with a `release` fixture."""

import pytest


@pytest.fixture
def database_url(release, empty_database_url):
    release.restore_database(empty_database_url)
    return empty_database_url


@pytest.fixture
def repo(release):
    return release.restore_repo("acme/shop")


@pytest.fixture
def daemon(daemon, release):
    release.restore_home(daemon.env["TERCET_HOME"])
    return daemon
