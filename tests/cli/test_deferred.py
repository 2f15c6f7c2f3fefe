"""Only a real process defers the SDKs, so these stories start one."""

import subprocess
import sys

from tests.fakes.model import Error
from tests.tester import MAIN

PATCH = "--- a/tax.py\n+++ b/tax.py\n@@ -1 +1 @@\n-RATE = 7\n+RATE = 8\n"
USE_TWO_CLIENTS = """
import sys
from cli.deferred import defer_sdks
defer_sdks()
import anthropic
first = anthropic.AsyncAnthropic
assert "anthropic.resources.beta" not in sys.modules
assert anthropic.AsyncAnthropicBedrock and anthropic.AsyncAnthropicVertex
assert anthropic.AsyncAnthropic is first
assert not hasattr(anthropic, "Nothing")
"""


def test_a_review_retries_and_finishes_with_deferred_sdks(tercet, model, tmp_path):
    (tmp_path / "change.diff").write_text(PATCH)
    model.on("quality", [Error(529), {"score": 8, "findings": []}])
    process = tercet.start("review", "--diff", "change.diff")
    assert process.wait(120) == 0, process.log.read_text()
    assert "Quality 8/10" in process.log.read_text()


def test_the_rest_of_an_sdk_loads_only_when_it_is_asked_for():
    subprocess.run([sys.executable, "-c", USE_TWO_CLIENTS], cwd=MAIN.parent, check=True)
