"""Leads from zizmor on GitHub workflows and actions, out of reach of the change's own settings."""

import json
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from review.diff import FileDiff
from review.finding import Hit

_TIMEOUT_SECONDS = 20
_FLAGS = ("--offline", "--no-config", "--no-ignores", "--no-exit-codes", "--quiet", "--format=json-v1")
_OUTSIDERS_TEXT = r"github\.(?:head_ref|event\.[\w.*\[\]]*\.(?:title|body|message|head\.(?:ref|label)))\s*(?:\}\}|$)"
_AUDITS = {
    "template-injection": (
        "Workflow expands outside text into a script",
        "Whoever writes this value can run commands with the job's token. Pass it through `env:`, and quote it.",
    ),
    "dangerous-triggers": (
        "Workflow runs with secrets on outsiders' events",
        "If it runs a fork's code, that code gets the secrets. Use `pull_request` where it is enough.",
    ),
    "excessive-permissions": ("Workflow token can do too much", "Give each job only the permissions that it needs."),
    "github-env": ("Workflow writes to its environment file", "Outside text here can run code. Use a step's output."),
    "insecure-commands": ("Insecure workflow commands allowed", "Any output can set variables. Remove the setting."),
    "bot-conditions": ("Actor check can be forged", "The actor is only the last to act. Check the author instead."),
    "unsound-condition": ("Condition is always true", "Text around `${{ }}` makes it a string. Remove the braces."),
    "overprovisioned-secrets": ("Every secret exposed", "The runner gets all secrets. Name the ones that it needs."),
}


def is_workflow(path: str) -> bool:
    return re.search(r"(?:^\.github/workflows/[^/]+|(?:^|/)action)\.ya?ml$", path) is not None


def workflow_hits(file: FileDiff, text: str) -> list[Hit]:
    """Runs zizmor, and returns its hits on added lines.

    Raises `SubprocessError` if zizmor dies, stalls or cannot read the file.
    """
    hits, lines = [], text.split("\n")
    for found in json.loads(_zizmor(text, "workflow.yml" if "/workflows/" in file.path else "action.yml")):
        rating, audit = found["determinations"], found["ident"]
        if audit not in _AUDITS or rating["confidence"] == "Low":
            continue
        place = next(location for location in found["locations"] if location["symbolic"]["kind"] == "Primary")
        start, end = (place["concrete"]["location"][point] for point in ("start_point", "end_point"))
        if (line := start["row"] + 1) not in file.added:
            continue
        marked = lines[line - 1][start["column"] : end["column"]]
        precise = audit == "template-injection" and re.match(_OUTSIDERS_TEXT, marked)
        title, message = _AUDITS[audit]
        hits.append(
            Hit(
                check=f"zizmor/{audit}",
                strength="precise" if precise else "loose",
                specialist="security",
                path=file.path,
                line=line,
                end_line=line,
                title=title,
                message=message,
            )
        )
    return hits


def _zizmor(text: str, name: str) -> bytes:
    program = shutil.which("zizmor", path=sysconfig.get_path("scripts")) or shutil.which("zizmor") or "zizmor"
    with tempfile.TemporaryDirectory(prefix="tercet-zizmor-") as folder:
        Path(folder, name).write_bytes(text.encode(errors="replace"))
        command = [program, *_FLAGS, name]
        done = subprocess.run(command, cwd=folder, env={}, capture_output=True, check=True, timeout=_TIMEOUT_SECONDS)
        return done.stdout
