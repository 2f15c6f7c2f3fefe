"""How well the map finds callers and tests. Arguments: a file of labels, and the folder of the code that it labels.

The labels are JSON, as the scripts in `labellers/` write them: `symbols`, each with `path`, `name`, `callers` and
`unknown` (as `path:line`). Sites that are `unknown` count neither way. Python's labels also have `direct_tests`
(as `path::name`) and `test_files` (those that run the symbol).
"""

import json
import sys
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from bench.rig import check
from codemap.code_map import CodeMap
from codemap.index import Index
from codemap.store import Store
from integrations.git.trees import FolderTree

TRACED_TARGETS = {"callers: recall": 0.92, "callers: precision": 0.92, "direct tests: recall": 0.85}
"""For labels from a trace, as means over symbols."""
CHECKED_TARGETS = {"callers: recall": 0.98, "callers: precision": 0.98}
"""For labels from a type checker, over all sites."""


def scores(code_map, label):
    """For each measure, whether each thing that it counts is right."""
    symbols = code_map.find(f"{label['path']}::{label['name']}")
    sites = {
        (f"{site.file.path}:{site.line}", site.confidence) for symbol in symbols for site in code_map.callers(symbol)
    }
    found = {place for place, confidence in sites if confidence != "possible"} - set(label["unknown"])
    true = set(label["callers"])
    if found != true:
        print(f"{label['name']}: missed {sorted(true - found)[:3]}, wrong {sorted(found - true)[:3]}")
    verdicts = {
        "callers: recall": [place in found for place in true],
        "callers: precision": [place in true for place in found],
        "certain callers: precision": [place in true for place in found if (place, "certain") in sites],
    }
    if "direct_tests" in label:
        tests = {site.symbol for symbol in symbols for site in code_map.tests(symbol) if site.confidence != "possible"}
        named = {f"{test.file.path}::{test.qualified}" for test in tests}
        verdicts["direct tests: recall"] = [test in named for test in label["direct_tests"]]
        verdicts["tests in files that run the symbol"] = [test.file.path in label["test_files"] for test in tests]
    return verdicts


def main(labels, folder):
    by_symbol = defaultdict(list)
    with TemporaryDirectory() as scratch, closing(Store(Path(scratch))) as store:
        code_map = CodeMap(Index(FolderTree(folder, Path(scratch) / "hashes", lambda path: True), store))
        for label in json.loads(labels.read_text(encoding="utf-8-sig"))["symbols"]:
            for measure, verdicts in scores(code_map, label).items():
                if verdicts:
                    by_symbol[measure].append(verdicts)
    means = {measure: mean(map(mean, lists)) for measure, lists in by_symbol.items()}
    totals = {measure: sum(map(sum, lists)) / sum(map(len, lists)) for measure, lists in by_symbol.items()}
    for measure, lists in by_symbol.items():
        count = sum(map(len, lists))
        print(f"{measure}: {means[measure]:.1%} over {len(lists)} symbols, {totals[measure]:.1%} of all {count:,}")
    figures, targets = (means, TRACED_TARGETS) if "direct tests: recall" in means else (totals, CHECKED_TARGETS)
    met = [check(measure, figures.get(measure, 0), at_least=target) for measure, target in targets.items()]
    return all(met)


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[1:]]
    if len(paths) != 2 or not paths[0].is_file() or not paths[1].is_dir():
        sys.exit("Give a file of labels and a folder: python -m bench.callers LABELS.json FOLDER")
    sys.exit(not main(*paths))
