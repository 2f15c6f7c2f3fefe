"""Real git repositories for tests."""

import os
import subprocess
from pathlib import Path

ISOLATED = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "author",
    "GIT_AUTHOR_EMAIL": "author@example.invalid",
    "GIT_COMMITTER_NAME": "author",
    "GIT_COMMITTER_EMAIL": "author@example.invalid",
}


class Repo:
    def __init__(self, path):
        self.path = Path(path).resolve()
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--template=", "--initial-branch=main")

    def git(self, *args):
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | ISOLATED
        done = subprocess.run(["git", *map(str, args)], cwd=self.path, env=env, capture_output=True)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout.decode(errors="replace").strip()

    def write(self, files):
        """A content of None deletes the file."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files, message="Change"):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def branch(self, name, start="main"):
        self.git("switch", "--quiet", "--create", name, start)

    def switch(self, name):
        self.git("switch", "--quiet", name)


def awkward(path):
    """A repository on the branch `change`, and the text that a reviewer must see in each changed file, if any."""
    repo = Repo(path)
    rates = "".join(f"RATE_{zone} = {zone * 3}\n" for zone in range(30))
    repo.commit(
        {
            "old_rates.py": rates,
            "permissions.py": "def may_refund(account):\n    return account.is_staff\n",
            "deploy.sh": "#!/bin/sh\nmake deploy\n",
            "crlf.py": "width = 4\r\nheight = 5\r\n",
            "unfinished.py": "opening = 0",
        },
        "Begin",
    )
    repo.branch("change")
    edits = {
        "Zürich/tax.py": ("vat = 8\n", "vat = 8"),
        "with\ttab.py": ("tabbed = True\n", "tabbed"),
        "plan b/two words.py": ("spaced = True\n", "spaced"),
        "crlf.py": ("width = 4\r\nheight = 5\r\ndepth = 6\r\n", "depth = 6"),
        "unfinished.py": ("opening = 0\nclosing = 9", "closing = 9"),
        "paged.py": ("page = 1\n\f\nnext_page = 2\n", "next_page"),
        "legacy.py": ("# coding: latin-1\ncity = 'Málaga'\n".encode("latin-1"), "city = 'Málaga'"),
        "setup.ps1": ("Set-Location 'wide'\r\n".encode("utf-16"), "Set-Location 'wide'"),
        "says_generated.py": ("# @generated, DO NOT EDIT\nhandwritten = True\n", "handwritten"),
        ".gitattributes": ("masked.py -diff linguist-generated\n", "masked.py"),
        "masked.py": ("still_visible = True\n", "still_visible"),
        "blank.py": ("", None),
        "icon.png": (b"\x89PNG\r\n\x1a\n" + bytes(8) + bytes(range(200)), None),
        "rates.py": (rates + "RATE_ABROAD = 99\n", "RATE_ABROAD"),
        "permissions.py": (None, "account.is_staff"),
    }
    (repo.path / "deploy.sh").chmod(0o755)
    (repo.path / "shortcut").symlink_to("../elsewhere")
    (repo.path / "library").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'a' * 40},library")
    repo.commit({"old_rates.py": None} | {name: content for name, (content, _) in edits.items()}, "Be awkward")
    shown = {name: text for name, (_, text) in edits.items()}
    return repo, shown | dict.fromkeys(["deploy.sh", "shortcut", "library"])
