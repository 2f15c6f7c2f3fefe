"""Lists every block that `--model none` gives to real merged commits: `python -m bench.noise CLONE...`."""

import argparse
import asyncio
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from checks.catalogue import ruleset_for
from integrations.git.checkout import open_checkout
from review.errors import BadInput
from service.oneshot.run import review_once
from service.settings import Settings


def commits(clone, wanted):
    """The latest first-parent commits that touch a source file, each with its parent."""
    log = ["log", "--first-parent", "-m", "--name-only", "--format=%x00%H %P", f"-{wanted * 25}"]
    output = subprocess.run(["git", "-C", clone, *log], capture_output=True, text=True, check=True).stdout
    entries = [entry.split("\n") for entry in output.split("\0")[1:]]
    return [ids.split()[:2] for ids, *paths in entries if ids.split()[1:] and any(map(ruleset_for, paths))]


async def reviews(clone, wanted, settings):
    """Yields each commit with its review. One that a partial clone cannot show is named, and replaced by the next."""
    for head, base in commits(clone, wanted):
        try:
            async with open_checkout(clone, base=base, head=head) as (change, source):
                review = await review_once(settings, change, source)
        except BadInput as error:
            print(f"{clone} {head[:10]} left out: {error}")
            continue
        yield head, review
        if not (wanted := wanted - 1):
            return


async def measure(clones, wanted, settings):
    verdicts, leads = Counter(), Counter()
    for clone in clones:
        async for head, review in reviews(clone, wanted, settings):
            verdicts[review.verdict or "skipped"] += 1
            leads.update(lead.check for lead in review.leads)
            if review.verdict not in ("APPROVE", None):
                print(f"{clone} {head[:10]} {review.verdict}: {review.reason}", flush=True)
                for finding in review.open_findings:
                    print(f"    {finding.check}: {finding.label}\n        {finding.quote.strip()[:160]}")
    print(f"{verdicts.total()} commits: {dict(verdicts)}\nLeads that block nothing: {dict(leads.most_common())}")
    print(f"{time.process_time() / max(verdicts.total(), 1):.2f} CPU seconds a review, in this process")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    parser.add_argument("--commits", type=int, default=40, help="how many from each clone")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        asyncio.run(measure(options.clones, options.commits, Settings(model="none", home=Path(home))))


if __name__ == "__main__":
    main()
