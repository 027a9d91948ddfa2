"""Runs the fuzzers one after another, with libFuzzer, ASan and UBSan. Needs clang.

What they learn is kept in BUILD/fuzz/corpus, and an input that fails in BUILD/fuzz/failures."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

import corpus

ROOT = corpus.HERE.parents[1]
LIMITS = ("-max_len=8192", "-timeout=20", "-rss_limit_mb=1024", "-detect_leaks=0",
          "-entropic_scale_per_exec_time=1")
# ASan would measure the whole text at each strstr, which makes a linear search quadratic.
FAST = {"ASAN_OPTIONS": "malloc_context_size=4:quarantine_size_mb=16:intercept_strstr=0"}


def build(folder):
    deps = os.environ.get("WSLCUDA_DEPS", folder.parent / "deps")
    for command in (
            ["-S", ROOT, "-B", folder, "-G", "Ninja", "-DCMAKE_C_COMPILER=clang",
             "-DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link", "-DWSLCUDA_SANITIZE=ON",
             "-DWSLCUDA_TESTS=ON", "-DWSLCUDA_WINDOWS=OFF", f"-DWSLCUDA_DEPS={deps}"],
            ["--build", folder, "--target", "fuzzer"]):
        result = subprocess.run(["cmake", *command], capture_output=True, text=True)
        if result.returncode:
            sys.exit(result.stdout + result.stderr)


def write_dictionary(path):
    """The product's short string constants, and the members of its JSON."""
    words = set()
    for source in (*ROOT.glob("shared/**/*.c"), *ROOT.glob("wsl/**/*.c")):
        text = source.read_text()
        words.update(re.findall(r'"((?:[ !#-\[\]-~]|\\.)*)"', text))
        words.update(re.findall(r"_FIELD\(\w+, (\w+)", text))
    path.write_text("".join(f'"{word}"\n' for word in sorted(words)
                            if 1 < len(word) < 32 and not re.search(r"[\\%]", word)))


def fuzz(folder, target, seconds):
    """Returns how many inputs ran, and whether all of them passed."""
    learnt = folder / "corpus" / target
    corpus.unpack(target, learnt)
    result = subprocess.run(
        [folder / "tests/fuzz/fuzzer", learnt, *LIMITS, f"-max_total_time={seconds}",
         "-print_final_stats=1", f"-dict={folder}/words", f"-artifact_prefix=failures/{target}-"],
        env=FAST | os.environ | {"FUZZ_TARGET": target}, cwd=folder, stderr=subprocess.PIPE,
        text=True, errors="replace")
    runs = int(("0", *re.findall(r"number_of_executed_units: (\d+)", result.stderr))[-1])
    edges = ("0", *re.findall(r" cov: (\d+)", result.stderr))[-1]
    print(f"{target:<16}{runs:>12,} inputs{int(edges):>8,} edges  "
          f"{'FAILED' if result.returncode else 'ok'}", flush=True)
    if result.returncode:
        print(re.sub(r"(?m)^(#\d+\t|INFO|Dictionary|stat::).*\n", "", result.stderr))
    return runs, not result.returncode


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("targets", nargs="*", metavar="TARGET",
                        help=f"any of {', '.join(corpus.targets())}; the default is all")
    parser.add_argument("--seconds", type=int, default=20, help="for each target (default 20)")
    options = parser.parse_intermixed_args()
    if unknown := set(options.targets) - set(corpus.targets()):
        parser.error(f"there is no target {min(unknown)}")
    if options.seconds < 1:
        parser.error("--seconds must be 1 or more")
    folder = options.build.resolve() / "fuzz"
    build(folder)
    write_dictionary(folder / "words")
    (folder / "failures").mkdir(exist_ok=True)
    results = [fuzz(folder, target, options.seconds)
               for target in options.targets or corpus.targets()]
    runs, passed = map(sum, zip(*results))
    print(f"{runs:,} inputs; {passed} of {len(results)} targets passed")
    return 0 if passed == len(results) else 1


if __name__ == "__main__":
    sys.exit(main())
