"""`architecture` and `dead-code` beside a cold `map build`, on Django 5.2: `python -m bench.structure`.

Times are CPU seconds, children included. Each command starts with an empty cache.
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.codemap import TERCET, measure
from bench.releases import release
from bench.rig import check


def main():
    met = []
    with TemporaryDirectory() as scratch:
        (folder := Path(scratch)).joinpath("code").symlink_to(release("Django", "5.2"))
        build = measure(folder, *TERCET, "build").seconds
        print(f"A cold build takes {build:.1f} s", flush=True)
        for command in ("architecture", "dead-code"):
            shutil.rmtree(folder / "index")
            cost = measure(folder, *TERCET, command, "--json")
            assert json.loads(cost.output)["total"] > 0
            met.append(check(f"{command} in {cost.seconds:.1f} s, against that", cost.seconds / build, at_most=2))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
