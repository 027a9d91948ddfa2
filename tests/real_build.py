"""Usage: real_build.py BUILD_FOLDER CACHE_FOLDER [WORD]. Checks `build tensorflow` against real
Bazel 6 and 7 from conda-forge, and against each real checkout in the folder that WSLCUDA_CHECKOUTS
names. The checkouts are configured for real, on a copy; nothing of TensorFlow is compiled."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import real
from sim.checkout import CONFIGURE, wheel

CHECKOUTS = sorted(Path(os.environ.get("WSLCUDA_CHECKOUTS") or "/none").glob("*/configure.py"))
PIP_PACKAGE = "tensorflow/tools/pip_package"
WHEEL = "tensorflow-2.0.0-py3-none-any.whl"
PACKAGES = ("numpy-1.16.6", "wheel-1", "six-1", "mock-1", "future-1", "setuptools-1", "requests-1",
            "keras_applications-1", "keras_preprocessing-1", "packaging-1", "opt_einsum-1")
RULES = f'genrule(name="wheel", srcs=["made.whl"], outs=["wheel_house/{WHEEL}"], cmd="cp $< $@")'


def write(path, content, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    path.chmod(mode)


class BuildCase(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source, self.path = self.home / "tf", []

    def version(self, version):
        write(self.source / "tensorflow/core/public/version.h", "".join(
            f"#define TF_{part}_VERSION {number}\n"
            for part, number in zip(("MAJOR", "MINOR", "PATCH"), version.split("."))))

    def python(self, version):
        """A real interpreter, in an environment that claims that version and all packages."""
        root = self.home / "env"
        subprocess.run(["/usr/bin/python3", "-m", "venv", "--without-pip", root], check=True)
        site = root / f"lib/python{version}/site-packages"
        write(root / "pyvenv.cfg", f"home = /usr/bin\nversion = {version}.0\n")
        for package in PACKAGES:
            (site / f"{package}.dist-info").mkdir(parents=True)
        write(root / "bin/patchelf", "", 0o755)
        self.path.append(root / "bin")

    def toolkit(self, cuda, cudnn):
        """Files that say they are that toolkit, as ./configure reads them."""
        root = self.home / "cuda"
        major, minor = map(int, cuda.split("."))
        write(root / "bin/nvcc", f"#!/bin/sh\necho 'Cuda compilation tools, release {cuda}, "
                                 f"V{cuda}.89'\n", 0o755)
        write(root / "include/cuda.h", f"#define CUDA_VERSION {major * 1000 + minor * 10}\n")
        write(root / "include/crt/host_config.h",
              "#if __GNUC__ > 99\n#error unsupported GNU version\n")
        write(root / "nvvm/libdevice/libdevice.10.bc", "")
        for header, prefix in [("cublas_api", "CUBLAS_VER"), ("cusolver_common", "CUSOLVER_VER"),
                               ("curand", "CURAND_VER"), ("cufft", "CUFFT_VER"), ("cupti", "CUPTI"),
                               ("cusparse", "CUSPARSE_VER"), ("cudnn", "CUDNN")]:
            number = cudnn if header == "cudnn" else major
            write(root / f"include/{header}.h", "".join(
                f"#define {prefix}_{part} {value}\n" for part, value in
                [("MAJOR", number), ("MINOR", 0), ("PATCH", 0), ("PATCHLEVEL", 0)]))
            write(root / f"lib64/lib{header.partition('_')[0]}.so.{number}", "")
        for name in ("cudart", "cupti"):
            write(root / f"lib64/lib{name}.so.{cuda}", "")
        self.path.append(root / "bin")

    def build(self, *args):
        path = ":".join(map(str, [*self.path, "/usr/bin", "/sbin"]))
        variables = {"HOME": self.home, "PATH": path}
        return subprocess.run(
            [real.BUILD / "bin/wslcuda", "build", "tensorflow", "--source", self.source, "--yes",
             "--capability", "6.1", *args], env=variables, text=True, stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout


class RealBazel(BuildCase):
    def builds(self, major, version, flag, options=""):
        bazel = real.environment(f"bazel{major}") / "bin/bazel"
        self.path.append(bazel.parent)
        self.version(version)
        self.python("3.11")
        self.toolkit("12.3", 8)
        release = re.search(r"[\d.]+", real.output(bazel, "--version"))[0]
        write(self.source / ".bazelversion", release)
        write(self.source / "configure", CONFIGURE.replace("/tmp/", ""))
        write(self.source / "WORKSPACE", "")
        write(self.source / ".bazelrc", f"startup --batch --output_user_root={self.home}/out\n"
              f"import %workspace%/.tf_configure.bazelrc\n{options}\n" + "".join(
                  f"build:{name} --define={name}=1\n" for name in ("opt", "cuda", "cuda_wheel")))
        write(self.source / PIP_PACKAGE / "BUILD", RULES)
        write(self.source / PIP_PACKAGE / "made.whl", wheel("tensorflow", "2.0.0"))
        said = self.build()
        self.assertIn(flag, said)
        self.assertIn("The wheel is kept in", said)
        log, = self.home.glob(".local/state/wslcuda/builds/*/build.log")
        self.assertNotRegex(log.read_text(), "Option '.*' is deprecated")
        self.assertIn("does not know that option", self.build("--", "--no_such_option"))

    def test_bazel_6(self):
        self.builds(6, "2.17.0", "--local_ram_resources=")

    def test_bazel_7(self):
        self.builds(7, "2.20.0", "--local_resources=memory=", "build --noenable_bzlmod")


@unittest.skipUnless(CHECKOUTS, "WSLCUDA_CHECKOUTS names no folder with checkouts")
class RealConfigure(BuildCase):
    ERAS = {"1.4": ("3.6", "8.0", 6), "2.0": ("3.7", "10.0", 7), "2.14": ("3.11", "11.8", 8)}

    def copy(self, checkout):
        """A folder with configure.py alone is named after its version, as tf-1.4."""
        subprocess.run(["cp", "-a", checkout, self.source], check=True)
        if not (self.source / "configure").exists():
            self.version(checkout.name.partition("-")[2])
            write(self.source / "configure", '"$PYTHON_BIN_PATH" configure.py\n')
            (self.source / "tools").mkdir(exist_ok=True)
            for finder in checkout.parent.glob("*/third_party/gpus/find_cuda_config.py"):
                write(self.source / "third_party/gpus" / finder.name, finder.read_bytes())
                break

    def configures(self, checkout):
        self.copy(checkout)
        release = re.search(r"TensorFlow (\d+\.\d+)", said := self.build("--check"))[1]
        bazel = re.search(r"needs Bazel ([\d.]+\d)", said)[1]
        python, cuda, cudnn = self.ERAS.get(release, ("3.11", "12.3", 8))
        self.python(python)
        self.toolkit(cuda, cudnn)
        write(self.home / "env/bin/bazel", f'#!/bin/sh\necho "bazel {bazel}"\n'
              f'echo "Build label: {bazel}"\n[ "$1" != build ]\n', 0o755)
        said = self.build()
        self.assertIn("The build failed", said)
        written = (self.source / ".tf_configure.bazelrc").read_text()
        self.assertRegex(written, r'COMPUTE_CAPABILITIES="6.1"')
        self.assertIn(f'PYTHON_BIN_PATH="{self.home}/env/bin/python3"', written)
        self.assertRegex(written, f'TOOLKIT_PATH="{self.home}/cuda"|HERMETIC_CUDA_VERSION="12')

    def test_each_checkout(self):
        for script in CHECKOUTS:
            with self.subTest(script.parent.name):
                self.setUp()
                self.configures(script.parent)


if __name__ == "__main__":
    real.main()
