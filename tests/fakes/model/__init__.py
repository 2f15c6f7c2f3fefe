"""A strict Messages API on loopback, which answers from a script and bills as Anthropic does.

with FakeModel() as model:
    model.on("security", report(finding("shop.py", "eval(text)", severity="critical"), score=2))
    model.on("verifier", [Tools(("read_file", {"path": "shop.py"})), rule("confirmed")])
"""

from tests.fakes.model.script import Call, Error, Raw, Silence, Stop, Tools, finding, report, rule
from tests.fakes.model.server import FakeModel

__all__ = ["Call", "Error", "FakeModel", "Raw", "Silence", "Stop", "Tools", "finding", "report", "rule"]
