"""Runs the unit tests on both targets and tests/e2e, side by side. Needs root."""

import argparse
import functools
import multiprocessing
import os
import queue
import re
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from sim.pc import STUCK_AFTER_SECONDS
from sim.workshop import Workshop, wine_prefix

TESTS = Path(__file__).resolve().parent
SLOWEST_SHOWN = 5
PARTS = 16


class UnitTests(unittest.TestCase):
    """Each is a whole program of C tests, and counts as that many."""

    NEEDS = ("sanitized", "windows-unit")
    IS_SLOW = True
    count = 0

    def run_program(self, start):
        process = start(cwd=TESTS, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                        stderr=subprocess.STDOUT, text=True, errors="replace")
        self.addCleanup(process.kill)
        output = process.communicate(timeout=STUCK_AFTER_SECONDS)[0]
        counts = re.search(r"(?m)^unit tests passed (\d+), failed 0$", output)
        self.assertTrue(counts and process.returncode == 0, output)
        self.count += int(counts[1])

    def on_linux_under_asan_and_ubsan(self):
        """In parts, since the arena only grows, and a large process is slow to start children."""
        program = Workshop.current.build / "sanitized/tests/unit_tests"
        for part in range(1, PARTS + 1):
            with self.subTest(part), tempfile.TemporaryDirectory() as scratch:
                self.run_program(functools.partial(
                    subprocess.Popen, [program, scratch, str(PARTS), str(part)]))

    def on_windows_under_wine(self):
        workshop = Workshop.current
        self.run_program(functools.partial(
            workshop.wine, workshop.windows_double("unit_tests.exe"), r"C:\scratch"))


def flattened(suite):
    for test in suite:
        yield from flattened(test) if isinstance(test, unittest.TestSuite) else [test]


def chosen_tests(word):
    """Slow ones come first, so that no worker is left with one at the end."""
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*"]
    tests = list(flattened(loader.discover(str(TESTS / "e2e"), top_level_dir=str(TESTS))))
    if not word:
        tests += map(UnitTests, ["on_linux_under_asan_and_ubsan", "on_windows_under_wine"])
    return sorted(tests, key=lambda test: not getattr(test, "IS_SLOW", False))


def outcome_of(test):
    start, result = time.monotonic(), unittest.TestResult()
    test.run(result)
    return {"name": test.id(), "seconds": time.monotonic() - start,
            "count": getattr(test, "count", 1),
            "problems": [f"{part}\n{text}" for part, text in result.failures + result.errors],
            "skipped": [f"Skipped {part.id()}: {reason}" for part, reason in result.skipped]}


def work(build, prefix, tests, taken, outcomes):
    """Each worker has a Wine of its own, since a PC takes a whole Windows drive and registry."""
    with Workshop(build, prefix=prefix):
        while True:
            with taken.get_lock():
                index, taken.value = taken.value, taken.value + 1
            if index >= len(tests):
                return
            outcomes.put(outcome_of(tests[index]))


def run_side_by_side(build, tests, jobs):
    """Yields the outcomes as they come. Those that a dead worker owes are left out."""
    context = multiprocessing.get_context("fork")
    taken, outcomes = context.Value("i", 0), context.Queue()
    with wine_prefix() as prefix:
        workers = [context.Process(target=work, args=(build, prefix, tests, taken, outcomes))
                   for _ in range(min(jobs, len(tests)))]
        try:
            for worker in workers:
                worker.start()
            while any(worker.is_alive() for worker in workers) or not outcomes.empty():
                try:
                    yield outcomes.get(timeout=0.2)
                except queue.Empty:
                    pass
        finally:
            for worker in filter(context.Process.is_alive, workers):
                worker.terminate()
                worker.join()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", help="the build folder")
    parser.add_argument("word", nargs="?", default="",
                        help="only the end-to-end tests that have it in their name")
    # A test waits for about a third of its time.
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)) + 1)
    parser.add_argument("--needs", action="store_true",
                        help="only print what these tests need besides the programs and stand-ins")
    options = parser.parse_args()
    tests = chosen_tests(options.word)
    if not tests:
        return f'No test has "{options.word}" in its name.'
    if options.needs:
        return print(*sorted({need for test in tests for need in getattr(test, "NEEDS", ())}))

    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    # Started in the background, this ignores Ctrl-C, and so would every program under test.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    outcomes = []
    for outcome in run_side_by_side(options.build, tests, options.jobs):
        outcomes.append(outcome)
        for problem in outcome["problems"]:
            print(f"\nFAILED {problem}")
        print(".", end="", flush=True)
    print()
    for outcome in sorted(outcomes, key=lambda each: -each["seconds"])[:SLOWEST_SHOWN]:
        print(f"{outcome['seconds']:5.1f} s  {outcome['name']}")
    skipped = [line for outcome in outcomes for line in outcome["skipped"]]
    passed = sum(each["count"] for each in outcomes if not each["problems"] and not each["skipped"])
    failed = len(tests) - sum(not each["problems"] for each in outcomes)
    print(*skipped, f"{passed} passed, {failed} failed", sep="\n")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
