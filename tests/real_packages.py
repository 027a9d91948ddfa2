"""Usage: real_packages.py BUILD_FOLDER CACHE_FOLDER [WORD]. Holds what wslcuda reads from
conda-forge's CUDA builds against the real loader and against cuobjdump. Needs root."""

import collections
import contextlib
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import real

SITE = "lib/python3.*/site-packages"
# Each package's environment, and the files for ldd or the module to import.
PACKAGES = {
    "torch": ("packages", "torch"),
    "cupy": ("packages", [f"{SITE}/cupy/**/*.so", f"{SITE}/cupy_backends/cuda/libs/cu[brs]*.so",
                          f"{SITE}/cupyx/cus[op]*.so"]),
    "llama.cpp": ("packages", ["bin/llama-cli"]),
    "torchvision": ("torchvision", "torchvision"),
    "onnxruntime-gpu": ("onnxruntime", [f"{SITE}/onnxruntime/capi/*_providers_cuda.so"])}
BITSANDBYTES = f"{SITE}/bitsandbytes/libbitsandbytes_cuda129.so"


def files_in(root, *patterns):
    found = {path.resolve() for pattern in patterns for path in root.glob(pattern)}
    assert found, patterns
    return sorted(found)


def scanned(root, name):
    """The package's code, and the check that is about it."""
    facts, checks = real.wslcuda("status", "--env", root)
    code = next(each["code"] for each in facts["python"]["scanned"] if each["name"] == name)
    return code, checks["python.torch" if name == "torch" else "python.packages"]


def linked(code):
    return {each["name"]: each["files"][0]["target"] if each["files"] else None
            for each in code["libraries"] if each["needed_by"]}


def by_ldd(files):
    lines = re.findall(r"(\S+) => (not found|\S+)", real.output("ldd", *files))
    return {name: None if path == "not found" else str(Path(path).resolve())
            for name, path in lines}


@contextlib.contextmanager
def copy_of(name):
    """Of hard links, so that taking a file away costs nothing and harms nothing."""
    with tempfile.TemporaryDirectory(dir=real.CACHE) as folder:
        subprocess.run(["cp", "-al", real.environment(name), f"{folder}/env"], check=True)
        yield Path(folder, "env")


@contextlib.contextmanager
def without(root, name):
    paths = [*root.glob(f"lib/{name}"), *root.glob(f"targets/*/lib/{name}")]
    assert paths, name
    for path in paths:
        path.rename(f"{path}.away")
    try:
        yield
    finally:
        for path in paths:
            Path(f"{path}.away").rename(path)


class Sound(unittest.TestCase):
    def test_no_alarm(self):
        for name in ("packages", "torchvision", "onnxruntime"):
            with self.subTest(name):
                checks = real.wslcuda("status", "--env", real.environment(name))[1]
                self.assertEqual([check for i, check in checks.items() if i.startswith("python.")
                                  and check["status"] in ("warn", "fail")], [])
                self.assertEqual(checks["python.packages"]["status"], "ok")


class TakenAway(unittest.TestCase):
    def agrees_with_ldd(self, code, files):
        """Returns whether the real loader misses a library."""
        ours, theirs = linked(code), by_ldd(files)
        theirs.pop("libcuda.so.1", None)
        self.assertEqual(ours, {name: theirs.get(name, "not asked for") for name in ours})
        self.assertEqual({name for name in theirs if not theirs[name]},
                         {name for name in ours if not ours[name]})
        return None in theirs.values()

    def agrees_with_import(self, code, root, module):
        said = subprocess.run(
            [root / "bin/python", "-B", "-c",
             f"import {module}; print(open('/proc/self/maps').read())"],
            capture_output=True, text=True)
        if said.returncode == 0:
            for target in linked(code).values():
                self.assertIn(str(target), said.stdout)
        return said.returncode != 0

    def take_each_away(self, name):
        environment, entry = PACKAGES[name]
        with copy_of(environment) as root:
            libraries = linked(scanned(root, name)[0])
            self.assertTrue(libraries)
            for library in libraries:
                with self.subTest(library), without(root, library):
                    code, check = scanned(root, name)
                    if isinstance(entry, str):
                        fails = self.agrees_with_import(code, root, entry)
                    else:
                        fails = self.agrees_with_ldd(code, files_in(root, *entry))
                    # A toolkit of this machine may stand in, and then lack a symbol.
                    is_faulted = None in linked(code).values() or bool(code["missing_symbols"])
                    if isinstance(entry, str) or fails:
                        self.assertEqual(is_faulted, fails)
                    if is_faulted and not code["needs_torch"]:
                        self.assertEqual(check["status"], "fail", check)
                    print(f"{name} without {library}: the loader {'fails' if fails else 'works'}, "
                          f"the check is {check['status']}")

    def test_torch(self):
        self.take_each_away("torch")

    def test_cupy(self):
        self.take_each_away("cupy")

    def test_llama_cpp(self):
        self.take_each_away("llama.cpp")

    def test_torchvision(self):
        self.take_each_away("torchvision")

    def test_onnxruntime(self):
        self.take_each_away("onnxruntime-gpu")

    def test_bitsandbytes_by_inspect(self):
        with copy_of("bitsandbytes") as root:
            file, = files_in(root, BITSANDBYTES)
            self.assertEqual(real.report("inspect", file)["verdict"], "ok")
            for library in linked(real.report("inspect", file)["code"]):
                with self.subTest(library), without(root, library):
                    report = real.report("inspect", file)
                    if self.agrees_with_ldd(report["code"], [file]):
                        self.assertEqual(report["verdict"], "fail")


class Targets(unittest.TestCase):
    def agrees_with_cuobjdump(self, name, *patterns):
        cuobjdump = real.environment("cuobjdump") / "bin/cuobjdump"
        for file in files_in(real.environment(name), *patterns):
            with self.subTest(file.name):
                listing = real.output(cuobjdump, "--list-elf", "--list-ptx", file)
                # It prints machine code for a family without its f.
                theirs = collections.Counter(
                    ("sm_" if kind == "cubin" else "compute_") + sm
                    for sm, kind in re.findall(r"\.sm_(\d+a?)f?\.(cubin|ptx)$", listing, re.M))
                ours = collections.Counter()
                for group in real.report("inspect", file)["code"]["kernels"][0]["groups"]:
                    for target in group["targets"]:
                        ours[target.removesuffix("f")] += group["count"]
                self.assertEqual(ours, theirs)
                print(f"{file.name}: {ours.total()} entries agree")

    def test_small_libraries(self):
        self.agrees_with_cuobjdump("packages", "lib/libggml-cuda.so", "lib/libcurand.so.10",
                                   "lib/libcudnn_ops.so.9", f"{SITE}/cupy/cuda/cub.*.so")
        self.agrees_with_cuobjdump("torchvision", f"{SITE}/torchvision/_C.so")
        self.agrees_with_cuobjdump("bitsandbytes", BITSANDBYTES)

    def test_large_libraries(self):
        self.agrees_with_cuobjdump("onnxruntime", *PACKAGES["onnxruntime-gpu"][1])
        self.agrees_with_cuobjdump("packages", "lib/libtorch_cuda.so")


if __name__ == "__main__":
    real.main()
