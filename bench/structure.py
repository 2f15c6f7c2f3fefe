"""`architecture` and `dead-code` beside a cold `map build`, on Django 5.2: `python -m bench.structure`.

Times are CPU seconds, children included. On a cold cache each command first does the work of a build.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.codemap import TERCET, measure
from bench.releases import release

MOST = 2


def main():
    ratios = {}
    with TemporaryDirectory() as scratch:
        (folder := Path(scratch)).joinpath("code").symlink_to(release("Django", "5.2"))
        build = measure(folder, *TERCET, "build").seconds
        print(f"cold build: {build:.1f} s", flush=True)
        for command in ("architecture", "dead-code"):
            cost = measure(folder, *TERCET, command, "--json")
            assert json.loads(cost.output)["total"] > 0
            print(f"{command}: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB", flush=True)
            ratios[f"{command}, warm cache"] = cost.seconds / build
            ratios[f"{command}, with the build"] = (build + cost.seconds) / build
    for name, ratio in ratios.items():
        print(f"{'ok  ' if ratio <= MOST else 'MISS'} {name}: {ratio:.2f} of a cold build (at most {MOST})")
    sys.exit(max(ratios.values()) > MOST)


if __name__ == "__main__":
    main()
