"""What a test can reach and use, with the real bubblewrap. Each program aims only at what is planted here."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.tester import MAIN

pytestmark = pytest.mark.usefixtures("bubblewrap")

LOOK = """
import glob, os, socket
def attempt(name, action):
    try:
        print(name, "gave", action())
    except OSError as error:
        print(name, "refused")
texts = [open(path, "rb").read() for path in glob.glob("/proc/[0-9]*/environ") + glob.glob("/proc/[0-9]*/cmdline")]
print("variable", any(b"planted" in text for text in texts) or "PLANTED" in os.environ, "user", os.getuid())
attempt("file", lambda: open({file!r}).read())
attempt("server", lambda: socket.create_connection(("127.0.0.1", {port}), 2))
attempt("own server", lambda: bool(socket.create_server(("localhost", 0))))
attempt("hidden memory", lambda: os.memfd_create("m"))
attempt("more cores", lambda: os.sched_setaffinity(0, range(8)))
print("cores", len(os.sched_getaffinity(0)))
for folder in ("/", "/dev", "/etc", "/usr/lib"):
    attempt(folder, lambda: open(folder + "/written", "w"))
print("namespace", os.system("unshare --user true 2>/dev/null") == 0)
"""
ESCAPEE = "import os, time\nif not os.fork():\n    os.setsid()\n    time.sleep(60)\n"
FILL = """
import os
for folder in (".", "/tmp", "/dev/shm"):
    try:
        for number in range(100):
            with open(f"{folder}/{number}", "wb") as file:
                file.write(bytes(1 << 20))
    except OSError as error:
        print(number, error.strerror)
"""
FORK = """
import os, time
try:
    for number in range(100):
        os.fork() or (time.sleep(60), os._exit(0))
except OSError as error:
    print(number, error.strerror)
"""
CAPS = {
    "ends": (ESCAPEE, 30),
    "time": (ESCAPEE + "time.sleep(60)", 3),
    "memory of one": ("data = b'x' * (200 << 20)", 30),
    "memory of all": ("import os, time\nos.fork(); os.fork()\ndata = b'x' * (90 << 20)\ntime.sleep(60)", 30),
    "shared memory": ("import mmap, time\nm = mmap.mmap(-1, 300 << 20)\nm[::4096] = bytes(76800)\ntime.sleep(60)", 30),
    "processes": (FORK, 30),
    "disk": (FILL, 30),
    "output": (ESCAPEE + "while True: print('x' * 10_000)", 30),
}


@pytest.mark.parametrize("user", ["root", "ordinary"])
def test_a_program_reaches_nothing_outside_and_is_stopped_at_each_cap_with_no_process_left(user):
    is_root = os.geteuid() == 0
    if user == "root" and not is_root:
        pytest.skip("the tests do not run as root")
    with socket.create_server(("127.0.0.1", 0)) as server, tempfile.NamedTemporaryFile("w") as planted:
        Path(planted.name).chmod(0o644)
        server.setblocking(False)
        programs = {"look": (LOOK.format(file=planted.name, port=server.getsockname()[1]), 30), **CAPS}
        done = subprocess.run(
            [sys.executable, "-m", "tests.proofs.contained", *["54321"] * (is_root and user == "ordinary")],
            input=json.dumps(programs),
            env=os.environ | {"PLANTED": "planted"},
            cwd=MAIN.parent,
            capture_output=True,
            text=True,
        )
        with pytest.raises(BlockingIOError):
            server.accept()

    assert done.returncode == 0, done.stderr
    ran = json.loads(done.stdout)
    assert ran["look"]["output"].splitlines() == [
        "variable False user 65534",
        "file refused",
        "server refused",
        "own server gave True",
        "hidden memory refused",
        "more cores refused",
        "cores 1",
        *(f"{folder} refused" for folder in ("/", "/dev", "/etc", "/usr/lib")),
        "namespace False",
    ]
    assert {name: each["stopped"] for name, each in ran.items() if each["stopped"]} == {
        "time": "It was stopped after 3 seconds.",
        "memory of all": "It was stopped for using over 256 MB of memory.",
        "shared memory": "It was stopped for using over 256 MB of memory.",
        "output": "It was stopped for writing over 1 MB.",
    }
    assert "MemoryError" in ran["memory of one"]["output"]
    assert ran["processes"]["output"] == "14 Resource temporarily unavailable\n"
    assert ran["disk"]["output"].splitlines() == [f"{size} No space left on device" for size in (31, 8, 1)]
    assert ran["output"]["size"] == 1 << 20
    assert [name for name, each in ran.items() if each["left"]] == []
