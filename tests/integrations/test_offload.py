import asyncio
import os
import signal
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from integrations.offload import INLINE_CHARS, offload, offloading
from tests.tester import eventually

MUCH = INLINE_CHARS + 1


def linger(marker):
    Path(marker).write_text(str(os.getpid()))
    time.sleep(600)


def die_unless_in(pid):
    if os.getpid() != pid:
        os.kill(os.getpid(), signal.SIGKILL)
    return "done"


def test_a_single_run_starts_no_process():
    assert offload(MUCH, os.getpid) == os.getpid()


def test_a_job_gets_one_process_once_its_work_adds_up_and_it_ends_with_the_job():
    with offloading():
        first, second, third = (offload(INLINE_CHARS, os.getpid) for _ in range(3))
    assert first == os.getpid() != second == third
    assert not psutil.pid_exists(second)


def test_work_is_not_lost_with_its_process():
    with offloading():
        assert offload(MUCH, partial(die_unless_in, os.getpid())) == "done"
        assert offload(MUCH, os.getpid) != os.getpid()


def test_work_fails_with_its_own_error_and_prints_nothing(capfd):
    with offloading(), pytest.raises(ValueError, match="hunter2"):
        offload(MUCH, partial(int, "hunter2"))
    assert capfd.readouterr() == ("", "")


async def test_a_busy_job_holds_up_no_other_and_its_work_stops_when_it_is_cancelled(tmp_path):
    async def job(work):
        with offloading():
            return await asyncio.to_thread(offload, MUCH, work)

    marker = tmp_path / "pid"
    busy = asyncio.create_task(job(partial(linger, marker)))
    pid = int(await asyncio.to_thread(eventually, lambda: marker.exists() and marker.read_text()))

    assert await job(os.getpid) not in (pid, os.getpid())
    busy.cancel()
    await asyncio.wait([busy])
    assert not psutil.pid_exists(pid)
