"""How well the map finds callers and tests. Arguments: a file of labels, and the folder of the code that it labels.

The labels are JSON: `symbols`, each with `path`, `name`, `callers` and `unknown` (as `path:line`), `direct_tests`
(as `path::name`) and `test_files` (those that run the symbol). Sites that are `unknown` count neither way.
"""

import json
import sys
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from codemap.atlas import Atlas
from codemap.index import Index
from codemap.store import Store
from integrations.git.trees import FolderTree

TARGETS = {
    "callers: recall": 0.85,
    "callers: precision": 0.90,
    "certain callers: precision": 0.98,
    "direct tests: recall": 0.80,
    "tests in files that run the symbol": 0.85,
}


def scores(atlas, label):
    """For each measure, whether each thing that it counts is right."""
    symbols = atlas.find(f"{label['path']}::{label['name']}")
    sites = {(f"{site.file.path}:{site.line}", site.confidence) for each in symbols for site in atlas.callers(each)}
    found = {place for place, confidence in sites if confidence != "possible"} - set(label["unknown"])
    true = set(label["callers"])
    if found != true:
        print(f"{label['name']}: missed {sorted(true - found)[:3]}, wrong {sorted(found - true)[:3]}")
    tests = {site.symbol for each in symbols for site in atlas.tests(each) if site.confidence != "possible"}
    named = {f"{test.file.path}::{test.qualified}" for test in tests}
    return {
        "callers: recall": [place in found for place in true],
        "callers: precision": [place in true for place in found],
        "certain callers: precision": [place in true for place in found if (place, "certain") in sites],
        "direct tests: recall": [test in named for test in label["direct_tests"]],
        "tests in files that run the symbol": [test.file.path in label["test_files"] for test in tests],
    }


def main(labels, folder):
    means = defaultdict(list)
    with TemporaryDirectory() as scratch, closing(Store(Path(scratch))) as store:
        atlas = Atlas(Index(FolderTree(folder, Path(scratch) / "hashes", lambda path: True), store))
        for label in json.loads(labels.read_text(encoding="utf-8-sig"))["symbols"]:
            for measure, verdicts in scores(atlas, label).items():
                if verdicts:
                    means[measure].append(mean(verdicts))
    for measure, each in means.items():
        print(f"{measure}: {mean(each):.1%} over {len(each)} symbols (target {TARGETS[measure]:.0%})")
    return bool(means) and all(mean(each) >= TARGETS[measure] for measure, each in means.items())


if __name__ == "__main__":
    paths = [Path(each) for each in sys.argv[1:]]
    if len(paths) != 2 or not paths[0].is_file() or not paths[1].is_dir():
        sys.exit("Give a file of labels and a folder: python -m bench.callers LABELS.json FOLDER")
    sys.exit(not main(*paths))
