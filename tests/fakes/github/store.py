"""The bare git repository behind a fake one. No work tree is made, so a commit costs one process."""

import os
import re
import subprocess
from typing import NamedTuple

from tests.repos import ISOLATED


class ChangedFile(NamedTuple):
    path: str
    old_path: str
    status: str
    additions: int
    deletions: int


class Anchor(NamedTuple):
    hunk: int
    text: str


def git_environment():
    return {"PATH": os.environ["PATH"], "GIT_LITERAL_PATHSPECS": "1"} | ISOLATED


class Store:
    def __init__(self, path):
        self.path = path
        self._answers = {}
        for folder in ("objects", "refs"):
            (path / folder).mkdir(parents=True)
        (path / "HEAD").write_text("ref: refs/heads/main\n")
        (path / "config").write_text(
            "[core]\nbare = true\n[uploadpack]\nallowAnySHA1InWant = true\nallowFilter = true\n"
        )

    def git(self, *args, feed=b""):
        command = ["git", "--git-dir", self.path, *args]
        done = subprocess.run(command, input=feed, env=git_environment(), capture_output=True)
        assert done.returncode == 0, (done.stderr + done.stdout).decode(errors="replace")
        return done.stdout.decode(errors="replace").removesuffix("\n")

    def ask(self, *args):
        """Runs git once for a question about commit ids, whose answer never changes."""
        if args not in self._answers:
            self._answers[args] = self.git(*args)
        return self._answers[args]

    def commit(self, ref, parent, files):
        """Commits the files, and returns the id. A content of None deletes the file."""
        script = [f"commit {ref}\nmark :1\ncommitter author <author@example.invalid> now\n".encode(), data(ref)]
        if parent:
            script.append(f"from {parent}\n".encode())
        for name, content in files.items():
            quoted = '"' + "".join(f"\\{byte:03o}" for byte in name.encode()) + '"'
            if content is None:
                script.append(f"D {quoted}\n".encode())
            else:
                script += [f"M 100644 inline {quoted}\n".encode(), data(content)]
        script.append(b"\nget-mark :1\n")
        return self.git("fast-import", "--quiet", "--force", "--date-format=now", feed=b"".join(script))

    def replay(self, head, onto):
        tree = self.git("merge-tree", "--write-tree", onto, head)
        return self.git("commit-tree", tree, "-p", onto, "-m", "Rebased")

    def has_commit(self, sha):
        return self.git("cat-file", "--batch-check=%(objecttype)", feed=f"{sha}\n".encode()) == "commit"

    def commits(self, base, head):
        return self.ask("rev-list", f"{base}..{head}").split()

    def changed(self, base, head):
        fields = iter(self.ask("diff", "-M", "-z", "--raw", "--numstat", f"{base}...{head}").split("\0")[:-1])
        names, counts = [], []
        for field in fields:
            if field.startswith(":"):
                letter, old_path = field.split()[-1][0], next(fields)
                status = {"A": "added", "D": "removed", "R": "renamed"}.get(letter, "modified")
                names.append((next(fields) if letter == "R" else old_path, old_path, status))
            else:
                added, removed, path = field.split("\t", 2)
                if not path:
                    next(fields), next(fields)
                counts.append((int(added.replace("-", "0")), int(removed.replace("-", "0"))))
        return {name[0]: ChangedFile(*name, *count) for name, count in zip(names, counts, strict=True)}

    def patch(self, base, head, file):
        """The file's hunks: none for a binary file or a pure rename."""
        text = self.ask("diff", "-M", f"{base}...{head}", "--", file.old_path, file.path)
        _, found, hunks = text.partition("\n@@ ")
        return f"@@ {hunks}" if found else ""


def data(content):
    raw = content.encode() if isinstance(content, str) else content
    return b"data %d\n%s\n" % (len(raw), raw)


def anchors(patch):
    """The lines that take a comment, by side and number."""
    found, hunk, numbers = {}, 0, {}
    for line in patch.split("\n"):
        if header := re.match(r"@@ -(\d+)\S* \+(\d+)", line):
            hunk, numbers = hunk + 1, {"LEFT": int(header[1]), "RIGHT": int(header[2])}
        for side in {"+": ["RIGHT"], "-": ["LEFT"], " ": ["LEFT", "RIGHT"]}.get(line[:1], []):
            found[side, numbers[side]] = Anchor(hunk, line[1:])
            numbers[side] += 1
    return found
