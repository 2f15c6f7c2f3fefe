"""Plays random histories of pull requests, and counts wrong greens and repetitions. Arguments: `[EXAMPLES [SEED]]`.

A history mostly waits for the daemon's queue, so several seeds can run side by side.
"""

import gc
import logging
import sys
from collections import Counter, defaultdict

import structlog
from hypothesis import seed
from hypothesis.stateful import run_state_machine_as_test

from bench.rig import check, rig
from tests.histories.machine import History, options


def main(histories=2000, number=1):
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.ERROR))
    gc.set_threshold(200_000, 20, 20)  # As the `tercet` command does.
    faults, played = defaultdict(list), []

    def on_fault(fault, moves):
        faults[fault].append(moves)
        print(f"{fault}: {'; '.join(moves)}", flush=True)

    with rig() as (tercet, github, model, _):

        def machine():
            # The fakes keep every request, which a long run has no room for.
            github.requests.clear()
            model.calls.clear()
            history = History(tercet, github, model, on_fault)
            played.append(history.moves)
            if len(played) % 50 == 0:
                print(f"{len(played)} histories", file=sys.stderr, flush=True)
            return history

        run_state_machine_as_test(seed(int(number))(machine), settings=options(int(histories)))
        [(reviews,)] = tercet.sql("SELECT count(*) FROM reviews")
    moves = Counter(move == "poll" for history in played for move in history)
    histories = [tuple(history) for history in played if history]
    print(f"{len(histories)} histories, {len(set(histories))} distinct: ", end="")
    print(f"{moves[False]} moves, {moves[True]} checks, {reviews} reviews")
    for fault, cases in faults.items():
        print(f"{fault}, {len(cases)} times. The shortest:", *min(cases, key=len), sep="\n    ")
    return check("histories with a fault", sum(map(len, faults.values())), at_most=0)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
