"""An audit of the flask source release: its gates, a rerun, a one-file edit, and too small a budget."""

import shutil
import sys

from bench.releases import release
from bench.rig import check, rig

EDITED = "src/flask/views.py"


def main():
    with rig() as (tercet, _, model, _):
        flask = shutil.copytree(release("flask", "3.1.2"), tercet.folder / "flask")
        short = tercet("audit", flask, "--budget", "0.2", TERCET_HOME=tercet.folder / "other")
        print(short.out.partition("\n\n")[0])
        before = model.cost()
        covered = tercet("audit", flask, "--format", "json").json["audit"]["coverage"]
        print(f"{covered['files']['of']} files and {covered['lines']['of']:,} lines for ${model.cost() - before:.2f}")
        model.calls.clear()
        tercet("audit", flask)
        again = len(model.calls)
        with (flask / EDITED).open("a") as file:
            file.write("EDITED = True\n")
        tercet("audit", flask)
        shown = {line for call in model.calls for line in call.shared.split("\n") if line.startswith("=== ")}
    return all(
        [
            check("source files read, in percent", covered["files"]["percent"], at_least=85),
            check("high-risk files read, in percent", covered["high_risk_files"]["percent"], at_least=95),
            check("requests of a rerun", again, at_most=0),
            check("files read after a one-file edit", len(shown), at_least=1, at_most=1),
            check(
                "a short budget says so first",
                short.out.startswith("Coverage falls short") and short.code != 0,
                at_least=1,
            ),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())
