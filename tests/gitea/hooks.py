"""Git hooks that start Gitea's program only where it has work to do.

Gitea's own hooks start it three times for each push, and its start costs more than the rest of the push.
"""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

# Gitea passes over the pushes that it makes for itself, such as that of a pull request's ref.
UNLESS_INTERNAL = '[ "$GITEA_INTERNAL_PUSH" = true ] ||'
HOOKS = {
    # Of the tests' pushes, only a merge is one that Gitea could refuse.
    "pre-receive": '[ "${GITEA_PR_ID:-0}" = 0 ] || exec hooks/pre-receive.d/gitea',
    "post-receive": f"{UNLESS_INTERNAL} exec hooks/post-receive.d/gitea",
    # All that Gitea does here is to refuse other people's pushes to those refs.
    "update": f'{UNLESS_INTERNAL} case $1 in refs/pull/*) exec hooks/update.d/gitea "$@" ;; esac',
    "proc-receive": "exec hooks/proc-receive",
}
# A hook ends before a collection or a second thread would repay its cost.
PREAMBLE = "#!/bin/sh\nexport GOGC=off GOMAXPROCS=1"


@contextmanager
def lean_hooks():
    """Yields a folder for `core.hooksPath`. Unlike pytest's folders, it is open to the user that Gitea runs as."""
    with TemporaryDirectory(prefix="tercet-hooks-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        for hook, script in HOOKS.items():
            (folder / hook).write_text(f"{PREAMBLE}\n{script}\n")
            (folder / hook).chmod(0o755)
        yield folder
