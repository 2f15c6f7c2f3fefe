import socket
from typing import TypedDict

import procrastinate
import psycopg
import pytest
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from integrations.postgres.checkpoints import Checkpoints
from integrations.postgres.database import is_outage, open_database
from review.errors import BadInput, Outage


async def refusal(url, home):
    with pytest.raises(BadInput) as caught:
        async with open_database(url, home):
            pass
    message = str(caught.value)
    assert len(message.splitlines()) <= 2
    return message


async def test_parameters_stay_text(database):
    await database.run("CREATE TABLE notes (text text)")
    text = "é 100% '); DROP TABLE notes; --"
    assert await database.run("INSERT INTO notes VALUES (%(sql)s)", sql=text) == 1
    assert await database.rows("SELECT * FROM notes") == [{"text": text}]
    assert await database.row("SELECT * FROM notes WHERE false") is None


async def test_a_transaction_is_all_or_nothing(database):
    async def insert(*numbers):
        async with database.transaction() as session:
            for number in numbers:
                await session.run("INSERT INTO numbers VALUES (%(number)s)", number=number)

    await database.run("CREATE TABLE numbers (number int PRIMARY KEY)")
    await insert(1)
    with pytest.raises(psycopg.errors.UniqueViolation) as caught:
        await insert(2, 1)
    assert not is_outage(caught.value)
    assert await database.rows("SELECT * FROM numbers") == [{"number": 1}]


async def test_a_lost_connection_is_an_outage_and_the_next_query_works(database):
    with pytest.raises(Outage, match="not answering"):
        async with database.transaction() as session:
            await session.run("SELECT pg_terminate_backend(pg_backend_pid())")
    assert await database.row("SELECT 1 AS one") == {"one": 1}


async def test_a_pool_with_nothing_free_is_an_outage(database_url, tmp_path):
    async with open_database(database_url, tmp_path, connections=1) as database, database.transaction():
        database.pool.timeout = 0.05
        with pytest.raises(Outage):
            await database.run("SELECT 1")


async def test_an_outage_is_recognised_through_the_queue_library(database):
    connector = procrastinate.PsycopgConnector()
    await connector.open_async(database.pool)
    with pytest.raises(procrastinate.exceptions.ConnectorException) as lost:
        await connector.execute_query_async("SELECT pg_terminate_backend(pg_backend_pid())")
    with pytest.raises(procrastinate.exceptions.ConnectorException) as mistake:
        await connector.execute_query_async("SELECT 1 / 0")
    assert is_outage(lost.value)
    assert is_outage(ExceptionGroup("", [lost.value]))
    assert not is_outage(mistake.value)
    assert not is_outage(Outage("model", "overloaded"))


async def test_a_paused_graph_resumes_through_another_checkpointer(database):
    class State(TypedDict):
        answer: str

    graph = StateGraph(State).add_node("ask", lambda state: {"answer": interrupt("Merge?")}).add_edge(START, "ask")
    config = {"configurable": {"thread_id": "review"}}

    async def owned():
        pass

    await graph.compile(Checkpoints(database, owned)).ainvoke({"answer": ""}, config)
    assert await graph.compile(Checkpoints(database, owned)).ainvoke(Command(resume="yes"), config) == {"answer": "yes"}


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "mysql://tercet:hunter2@127.0.0.1/tercet",
        "postgresql://tercet:hunter2%zz@127.0.0.1/tercet",
        "postgresql://tercet:a@hunter2@127.0.0.1/tercet",
        "postgresql://tercet:hunter2/a@127.0.0.1/tercet",
        "postgresql://tercet:1/hunter2@127.0.0.1/tercet",
    ],
)
async def test_a_malformed_url_is_named_but_never_shown(url, tmp_path):
    message = await refusal(url, tmp_path)
    assert "not a PostgreSQL URL" in message
    assert "hunter2" not in message


async def test_an_unreachable_server_is_named_without_noise(tmp_path, caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        message = await refusal(f"postgresql://tercet:hunter2@{address}/tercet", tmp_path)
    assert f"{address}/tercet: Connection refused" in message
    assert "hunter2" not in message
    assert not caplog.records


async def test_a_missing_database_or_user_is_named(database_url, tmp_path):
    assert "no such database" in await refusal(database_url.replace("@/test_", "@/missing_"), tmp_path)
    assert "refused the user" in await refusal(database_url.replace("//tercet@", "//stranger@"), tmp_path)
