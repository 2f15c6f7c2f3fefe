"""`tercet` in a process of its own, forked from a server that has loaded the SDKs once for all tests."""

import gc
import multiprocessing
import os
import sys
from contextlib import suppress

from main import main

PRELOADED = [__name__, "anthropic", "integrations.models.claude", "service.daemon.app", "service.web.serve"]


class Forked:
    """Offers what the tests use of `subprocess.Popen`."""

    def __init__(self, arguments, env, cwd, log):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(PRELOADED)
        self._process = context.Process(target=_run, args=(arguments, env, cwd, log))
        self._process.start()
        self.pid = self._process.pid
        self.kill, self.terminate = self._process.kill, self._process.terminate

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self.poll() is not None, f"it still runs after {timeout} s"
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def _run(arguments, env, cwd, log):
    gc.freeze()  # A collection would copy every page that this process shares with the server.
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    with log.open("ab") as output:
        os.dup2(output.fileno(), sys.stdout.fileno())
        os.dup2(output.fileno(), sys.stderr.fileno())
    sys.argv[1:] = arguments
    main(default=("serve",))
