"""Usage: run.py BUILD_FOLDER [WORD[:KIND[:NUMBER]]]... Needs root.

Runs the complete fault sweep, or the scenarios with WORD in their name, or one point of them."""

import signal
import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parents[1])

from sim.workshop import Workshop  # noqa: E402
from sweep.batch import sweep_all  # noqa: E402
from sweep.catalog import SCENARIOS  # noqa: E402
from sweep.machines import WholePC  # noqa: E402
from sweep.sweeper import KINDS  # noqa: E402

MOST_SHOWN = 3


class WorkshopWithoutWine(Workshop):
    def start_wine(self):
        """It takes longer to start than a small sweep does."""


def row(name, cells):
    print(f"{name:<28}" + "".join(f"{cell:>8}" for cell in cells), flush=True)


def chosen(wishes):
    for word, kind, number in ((*wish.split(":"), "", "")[:3] for wish in wishes):
        bounds = {"first": int(number), "last": int(number)} if number else {}
        selections = [{"kind": each, **bounds} for each in ([kind] if kind else KINDS)]
        exact = [each for each in SCENARIOS if each[1].name == word]
        for each in exact or [each for each in SCENARIOS if word in each[1].name]:
            yield (*each, selections)


def main(build, *wishes):
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    rows, jobs = [], list(chosen(wishes or [""]))
    needs_wine = any(issubclass(scenario.machine, WholePC) for _, scenario, _ in jobs)
    with (Workshop if needs_wine else WorkshopWithoutWine)(build):
        row("Fault points", [*KINDS, "all", "broken", "seconds"])
        for sweep in sweep_all(jobs):
            rows.append([*sweep.points.values(), sum(sweep.points.values()), len(sweep.failures),
                         round(sweep.seconds)])
            row(sweep.scenario.name, rows[-1])
            for failure in sweep.failures[:MOST_SHOWN]:
                print(failure, file=sys.stderr, flush=True)
            for failure in sweep.failures[MOST_SHOWN:]:
                print(*failure.splitlines()[:2], file=sys.stderr, flush=True)
    totals = [sum(column) for column in zip(*rows)]
    row("Total", totals)
    return 0 if totals and totals[-3] and not totals[-2] else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
