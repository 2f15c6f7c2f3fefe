"""Billed input after a small push and after a rebase, as shares of a 20-file pull request's first review."""

import sys

from bench.rig import check, module, rig
from tests.fakes.model import finding, report


def main():
    with rig(TERCET_REPOS="acme/shop") as (tercet, github, model, _):
        repo = github.create("acme/shop", {"README.md": "A shop.\n"})
        pull = repo.open_pull({f"fees/fee_{n}.py": module(f"fee_{n}", 8) for n in range(20)})
        model.on("quality", report(finding("fees/fee_3.py", "def fee_3_2(order, rates):", line=11)))

        def billed():
            # The provider's cache lasts minutes, and the next push may be hours away.
            model.expire_cache()
            before = model.billed_input()
            tercet.poll()
            assert tercet.show(pull)["head"] == pull.head
            return model.billed_input() - before

        first = billed()
        print(f"First review of 20 files, 800 lines and one open finding: {first:,.0f} tokens")
        met = []
        for name, where in (("fee_7", "a file with no finding"), ("fee_3", "the file with the finding")):
            pull.push({f"fees/{name}.py": module(name, 10)})
            met.append(check(f"ten lines pushed to {where}", billed() / first, at_most=0.3))
        repo.push({"README.md": "A fine shop.\n"})
        pull.rebase()
        return all([*met, check("a pure rebase", billed() / first, at_most=0)])


if __name__ == "__main__":
    sys.exit(not main())
