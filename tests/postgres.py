"""Fixtures over a real PostgreSQL: one cluster for each test process, and a fresh database for each test."""

import asyncio
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest

from integrations.postgres.cluster import Cluster
from integrations.postgres.connect import connect
from integrations.postgres.database import open_database
from integrations.postgres.migrate import migrate


def url_of(cluster, name):
    return cluster.url.replace("@/postgres?", f"@/{name}?")


@contextmanager
def copy_of(cluster, template):
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(cluster.url, autocommit=True) as admin:
        # Copying whole files is the faster way for a small database, and before version 15 the only one.
        strategy = "STRATEGY FILE_COPY" if admin.info.server_version >= 150_000 else ""
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {template} {strategy}")
    yield name
    with psycopg.connect(cluster.url, autocommit=True) as admin:
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def postgres_cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"), durable=False)
    try:
        cluster.attach()
        yield cluster
    finally:
        cluster.detach()


@pytest.fixture(scope="session")
def migrated_template(postgres_cluster):
    async def fill(url):
        async with await connect(url) as connection:
            await migrate(connection)

    with copy_of(postgres_cluster, "template0") as name:
        # In a thread, so that it leaves the event loop of the test that asked first alone.
        with ThreadPoolExecutor() as thread:
            thread.submit(asyncio.run, fill(url_of(postgres_cluster, name))).result()
        yield name


@pytest.fixture
def empty_database_url(postgres_cluster):
    with copy_of(postgres_cluster, "template0") as name:
        yield url_of(postgres_cluster, name)


@pytest.fixture
def database_url(postgres_cluster, migrated_template):
    with copy_of(postgres_cluster, migrated_template) as name:
        yield url_of(postgres_cluster, name)


@pytest.fixture
async def database(database_url, tmp_path):
    async with open_database(database_url, tmp_path) as opened:
        yield opened
