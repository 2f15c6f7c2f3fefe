"""What the fake was asked, and what a test can tell it to answer."""

import re
from dataclasses import dataclass, field

from review.usage import Usage


def blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def text_of(block):
    if block.get("type") == "tool_result":
        return "".join(map(text_of, blocks(block.get("content", ""))))
    return block.get("text", "")


@dataclass
class Call:
    body: dict = field(repr=False)
    status: int = 200
    usage: Usage = field(default_factory=Usage)
    """What was billed: nothing for a refused request."""

    @property
    def model(self):
        return self.body.get("model")

    @property
    def role(self):
        named = re.match(r"You are the (?:(\S+) specialist|(verifier|prover|fixer|replier))\.", self.task)
        return (named[1] or named[2]) if named else "unknown"

    @property
    def task(self):
        return "".join(self._opening[-1:])

    @property
    def shared(self):
        """All that precedes the task in the first message, the window included."""
        return "\n".join(self._opening[:-1])

    @property
    def text(self):
        return "\n".join(filter(None, map(text_of, blocks(self.body.get("system", [])) + self._blocks)))

    @property
    def allows_tools(self):
        return bool(self.body.get("tools")) and self.body.get("tool_choice") != {"type": "none"}

    @property
    def results(self):
        return [text_of(block) for block in self._blocks if block["type"] == "tool_result"]

    @property
    def _blocks(self):
        return [block for message in self.body.get("messages", []) for block in blocks(message["content"])]

    @property
    def _opening(self):
        return [text_of(block) for first in self.body.get("messages", [])[:1] for block in blocks(first["content"])]


class Tools:
    """Ask for tools, each given as (name, arguments). Arguments that are a string are sent as they are."""

    def __init__(self, *calls):
        self.calls = calls


@dataclass(frozen=True)
class Stop:
    """End for this reason. With None, the stream is cut short."""

    reason: str | None
    text: str = ""
    details: dict | None = None


@dataclass(frozen=True)
class Silence:
    """Write this much, then keep the stream open and say no more."""

    text: str = ""


@dataclass(frozen=True)
class Error:
    status: int
    retry_after: float | None = None
    in_stream: bool = False
    message: str = ""
    code: str | None = None


@dataclass(frozen=True)
class Raw:
    """A 200 from something that is not the Messages API."""

    body: str
    content_type: str = "text/html"


def finding(path, quote, *, line=1, severity="warning", title="Fails on bad input", message="Bad input is not caught."):
    return {"path": path, "line": line, "quote": quote, "severity": severity, "title": title, "message": message}


def report(*findings, score=5):
    """Report those findings whose quote the call was shown. Lines match one by one, as a diff prefixes each."""

    def answer(call):
        text = call.text
        seen = [found for found in findings if all(line.strip() in text for line in found["quote"].split("\n"))]
        return {"score": score, "findings": seen} if seen else default(call)

    return answer


def rule(kind, reason="The code shows it.", evidence=""):
    """Give every finding in the verifier's task the same ruling."""

    def answer(call):
        ids = re.findall(r'<finding id="([^"]+)"', call.task)
        return {
            "rulings": [
                {"id": finding_id, "ruling": kind, "reason": reason, "evidence": evidence} for finding_id in ids
            ]
        }

    return answer


def default(call):
    if call.role == "verifier":
        return rule("confirmed")(call)
    others = {"fixer": {"replacement": None}, "replier": {"kind": "none"}, "prover": {"test": None}, "unknown": {}}
    return others.get(call.role, {"score": 9, "findings": []})
