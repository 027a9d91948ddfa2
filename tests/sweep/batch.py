"""Runs many sweeps side by side, since each spends much of its time waiting."""

import concurrent.futures
import contextlib
import time

from .machines import WholePC


def sweep_of(sweep_class, scenario, selection):
    """Returns the finished sweep. The selection is that of Sweep.go."""
    start = time.monotonic()
    sweep = sweep_class(scenario)
    with contextlib.closing(sweep.machine):
        sweep.begin()
        sweep.go(**selection)
    sweep.seconds = time.monotonic() - start
    return sweep


def sweep_all(jobs):
    """Each job holds the arguments of sweep_of. Yields the sweeps as they end."""
    lone = concurrent.futures.ThreadPoolExecutor(2)
    on_pc = concurrent.futures.ThreadPoolExecutor(1)  # there is one Wine, and so one PC at a time
    try:
        futures = [(on_pc if job[1].machine is WholePC else lone).submit(sweep_of, *job)
                   for job in jobs]
        yield from (future.result() for future in concurrent.futures.as_completed(futures))
    finally:
        for pool in (lone, on_pc):
            pool.shutdown(cancel_futures=True)
