"""Usage: run.py BUILD_FOLDER [WORD]. Runs the unit tests on both targets, then tests/e2e.

With WORD it runs only the end-to-end tests that have it in their name. Needs root."""

import re
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from sim.workshop import Workshop

TESTS = Path(__file__).resolve().parent


def run_unit_tests(title, start):
    """Returns how many passed and failed. A crash counts as a failure."""
    process = start(cwd=TESTS, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    output = process.communicate()[0]
    counts = re.search(r"^unit tests passed (\d+), failed (\d+)$", output, re.MULTILINE)
    print(f"{title}: {output}", end="", flush=True)
    passed, failed = map(int, counts.groups()) if counts else (0, 1)
    return passed, max(failed, int(process.returncode != 0))


def run_end_to_end_tests(word):
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*"]
    suite = loader.discover(str(TESTS / "e2e"), top_level_dir=str(TESTS))
    result = unittest.TextTestRunner(stream=sys.stdout).run(suite)
    problems = result.failures + result.errors
    failed = {getattr(test, "test_case", test).id() for test, _ in problems}
    for test, reason in result.skipped:
        print(f"Skipped {test.id()}: {reason}")
    return result.testsRun - len(failed) - len(result.skipped), len(failed)


def main(build, word=""):
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    # Started in the background, this ignores Ctrl-C, and so would every program under test.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    results = []
    with Workshop(build) as workshop, tempfile.TemporaryDirectory() as scratch:
        if not word:
            native = [workshop.build / "sanitized/tests/unit_tests", scratch]
            windows = [workshop.windows_double("unit_tests.exe"), r"C:\scratch"]
            results += [
                run_unit_tests("Linux, ASan and UBSan", lambda **o: subprocess.Popen(native, **o)),
                run_unit_tests("Windows, under Wine", lambda **o: workshop.wine(*windows, **o))]
        results.append(run_end_to_end_tests(word))
    passed, failed = map(sum, zip(*results))
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
