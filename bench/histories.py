"""Plays random histories of pull requests, and counts wrong greens and repetitions.

Arguments: `[EXAMPLES [SEED [FORGE]]]`, where the forge is `github`, `gitea` or `gitlab`.
A history mostly waits for the daemon's queue, so several seeds can run side by side.
"""

import gc
import logging
import sys
import time
from collections import Counter, defaultdict
from contextlib import nullcontext

import structlog
from hypothesis import seed
from hypothesis.stateful import run_state_machine_as_test

from bench.rig import check, rig
from tests.fakes.gitlab import FakeGitLab
from tests.gitea.fixtures import start_gitea
from tests.histories.forges import HISTORIES
from tests.histories.machine import options


def start_forge(forge, github, folder):
    if forge == "gitea":
        return start_gitea()
    return FakeGitLab(folder / "gitlab") if forge == "gitlab" else nullcontext(github)


def main(histories=2000, number=1, forge="github"):
    if forge not in HISTORIES:
        sys.exit(f"There is no forge {forge!r}. Choose one of {', '.join(HISTORIES)}.")
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.ERROR))
    gc.set_threshold(200_000, 20, 20)  # As the `tercet` command does.
    faults, played = defaultdict(list), []

    def on_fault(fault, moves):
        faults[fault].append(moves)
        print(f"{fault}: {'; '.join(moves)}", flush=True)

    with rig() as (tercet, github, model, _), start_forge(forge, github, tercet.folder) as server:

        def machine():
            history = HISTORIES[forge](tercet, server, model, on_fault)
            played.append(history.moves)
            if len(played) % 10 == 0:
                print(f"{len(played)} histories", file=sys.stderr, flush=True)
            return history

        began = time.monotonic()
        run_state_machine_as_test(seed(int(number))(machine), settings=options(int(histories)))
        seconds = time.monotonic() - began
        [(reviews,)] = tercet.sql("SELECT count(*) FROM reviews")
    moves = Counter(move == "poll" for history in played for move in history)
    histories = [tuple(history) for history in played if history]
    print(f"{len(histories)} histories on {forge} in {seconds:.0f} s, {len(set(histories))} distinct: ", end="")
    print(f"{moves[False]} moves, {moves[True]} checks, {reviews} reviews")
    for fault, cases in faults.items():
        print(f"{fault}, {len(cases)} times. The shortest:", *min(cases, key=len), sep="\n    ")
    return check("histories with a fault", sum(map(len, faults.values())), at_most=0)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
