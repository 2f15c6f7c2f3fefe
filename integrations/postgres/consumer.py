"""A supervised procrastinate worker that runs the jobs of some queues."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

import structlog
from procrastinate import App, JobContext, PsycopgConnector, jobs
from procrastinate.exceptions import ConnectorException
from procrastinate.manager import JobManager

from integrations.offload import offloading, share_interpreter
from integrations.postgres.database import Database
from integrations.postgres.job import OWNED, Job
from integrations.postgres.queue import TASKS, recover_stalled
from integrations.tasks import first_of
from review.errors import Outage

Handler = Callable[[Job], Awaitable[float | None]]
"""Returns the seconds after which to run the job again, or None when it is over."""


class Consumer:
    def __init__(
        self,
        database: Database,
        handler: Handler,
        queues: Callable[[], Awaitable[list[str]]],
        *,
        concurrency: int,
        stall_seconds: float,
        max_aside: int = 0,
    ) -> None:
        """Runs `concurrency` jobs at once, and up to `max_aside` more that have stepped aside."""
        self._database, self._handler, self._queues = database, handler, queues
        self._concurrency, self._stall_seconds = concurrency, stall_seconds
        self._max_aside = max_aside
        self._running: list[Job] = []
        self._retry_delays: dict[int | None, float | None] = {}
        """For each running job, when to run it again. One that is cut short runs again at once."""
        self._idle = asyncio.Event()
        self._broken = asyncio.Event()
        self._draining = False

    async def run(self) -> None:
        """Runs jobs until cancelled.

        A database restart, or being taken for dead, ends procrastinate's worker, so another is then started.
        """
        share_interpreter(self._concurrency)
        while True:
            with suppress(Outage, ConnectorException):
                await self._run_worker()
            structlog.get_logger().warning("the worker lost its place in the database and starts again")
            await asyncio.sleep(1)

    async def until_idle(self) -> None:
        """Waits until no job runs and none can."""
        self._idle.clear()
        await self._idle.wait()

    async def drain(self, seconds: float) -> None:
        """Take no more jobs, and give the running ones this long."""
        self._draining = True
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._retry_delays:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)

    async def _run_worker(self) -> None:
        app = App(connector=PsycopgConnector())
        app.job_manager = _Manager(app, self)
        for name in TASKS:
            app.task(name=name, pass_context=True)(self._run_job)
        await app.connector.open_async(self._database.pool)
        self._broken.clear()
        await recover_stalled(self._database, self._stall_seconds)
        worker = app.run_worker_async(
            concurrency=self._concurrency + self._max_aside,
            install_signal_handlers=False,
            # Polling needs no connection of its own, so it also works through a pooling proxy.
            listen_notify=False,
            fetch_job_polling_interval=0.25,
            abort_job_polling_interval=1,
            update_heartbeat_interval=self._stall_seconds / 5,
            stalled_worker_timeout=self._stall_seconds,
            shutdown_graceful_timeout=0,
        )
        await first_of(worker, self._reap(), self._broken.wait())

    async def _reap(self) -> None:
        while True:
            await asyncio.sleep(self._stall_seconds / 10)
            if recovered := await recover_stalled(self._database, self._stall_seconds):
                structlog.get_logger().warning("recovered the reviews of a silent worker", reviews=recovered)

    async def _run_job(self, context: JobContext, review: str, comment: str | None = None) -> None:
        job = context.job
        assert job.id
        taken = Job(self._database, job.id, job.attempts, review, self._stall_seconds, comment)
        self._running.append(taken)
        try:
            with offloading():
                self._retry_delays[job.id] = await self._handler(taken)
        finally:
            self._running.remove(taken)

    async def fetch(self, fetch: Callable[[list[str]], Awaitable[jobs.Job | None]]) -> jobs.Job | None:
        was_idle = not self._retry_delays
        is_full = len(self._retry_delays) - sum(job.is_aside for job in self._running) >= self._concurrency
        queues = [] if self._draining or is_full else await self._queues()
        job = await fetch(queues) if queues else None
        if job:
            self._retry_delays[job.id] = 0
        elif was_idle:
            self._idle.set()
        return job

    async def finish(self, job: jobs.Job) -> None:
        delay, run = self._retry_delays[job.id], {"id": job.id, "attempts": job.attempts}
        try:
            if delay is not None:
                await self._database.run(
                    f"""UPDATE procrastinate_jobs SET status = 'todo', attempts = attempts + 1, worker_id = NULL,
                        scheduled_at = now() + make_interval(secs => %(delay)s)
                        WHERE {OWNED} AND NOT abort_requested""",
                    delay=delay,
                    **run,
                )
            await self._database.run(f"DELETE FROM procrastinate_jobs WHERE {OWNED}", **run)
        except Outage:
            # The job stays with this worker until the worker is replaced, and only then can it be recovered.
            self._broken.set()
        finally:
            del self._retry_delays[job.id]


class _Manager(JobManager):
    """Lets the consumer fetch and finish jobs.

    Procrastinate fixes a worker's queues at its start, and lets any worker end any job. We need neither.
    """

    def __init__(self, app: App, consumer: Consumer) -> None:
        super().__init__(app.connector)
        self._consumer = consumer

    async def fetch_job(self, queues: Iterable[str] | None, worker_id: int) -> jobs.Job | None:
        fetch = super().fetch_job
        return await self._consumer.fetch(lambda ours: fetch(ours, worker_id))

    async def finish_job(self, job: jobs.Job, status: jobs.Status, delete_job: bool) -> None:
        await self._consumer.finish(job)
