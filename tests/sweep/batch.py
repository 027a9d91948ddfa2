"""Runs many sweeps side by side, since each spends much of its time waiting."""

import concurrent.futures
import contextlib
import threading
import time

from .machines import WholePC


def sweep_of(sweep_class, scenario, selections, stop):
    """Returns the finished sweep. Each selection holds arguments of Sweep.go."""
    start = time.monotonic()
    sweep = sweep_class(scenario)
    with contextlib.closing(sweep.machine):
        sweep.begin()
        for selection in selections:
            sweep.go(stop, **selection)
    sweep.seconds = time.monotonic() - start
    return sweep


def sweep_all(jobs):
    """Each job is a class of sweep, a scenario and selections. Yields the sweeps as they end."""
    lone = concurrent.futures.ThreadPoolExecutor(2)
    on_pc = concurrent.futures.ThreadPoolExecutor(1)  # there is one Wine, and so one PC at a time
    stop = threading.Event()
    try:
        futures = [(on_pc if issubclass(job[1].machine, WholePC) else lone).submit(
            sweep_of, *job, stop) for job in jobs]
        yield from (future.result() for future in concurrent.futures.as_completed(futures))
    finally:
        stop.set()
        for pool in (lone, on_pc):
            pool.shutdown(cancel_futures=True)
