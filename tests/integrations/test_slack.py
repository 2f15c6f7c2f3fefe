import asyncio
from contextlib import asynccontextmanager, suppress

import pytest

from integrations import slack
from tests.fakes.tls import Authority


@asynccontextmanager
async def webhook(answer, tls=None):
    """It sends `answer`, and then a byte now and then until the client hangs up."""
    served = []

    async def serve(reader, writer):
        served.append(asyncio.current_task())
        with suppress(OSError):
            await reader.readuntil(b"}")
            writer.write(answer)
            while not writer.is_closing():
                await asyncio.sleep(0.05)
                writer.write(b" ")
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls) as server:
        yield f"{'https' if tls else 'http'}://127.0.0.1:{server.sockets[0].getsockname()[1]}/secret"
        await asyncio.gather(*served)


async def test_an_answer_that_drips_ends_at_a_deadline(monkeypatch):
    monkeypatch.setattr(slack, "TIMEOUT_SECONDS", 1)
    async with webhook(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n") as url:
        with pytest.raises(slack.Undelivered, match="TimeoutError"):
            await slack.notify(url, "Hello")


async def test_a_private_authority_is_named_with_a_setting_that_works(tmp_path, monkeypatch):
    authority = Authority(tmp_path)
    async with webhook(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n", authority.context()) as url:
        with pytest.raises(slack.Undelivered, match=r"not trusted.* set SSL_CERT_FILE") as raised:
            await slack.notify(url, "Hello")
        assert "secret" not in str(raised.value)

        monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
        await slack.notify(url, "Hello")
