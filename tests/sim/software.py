"""Small stand-ins for what is installed in a distro. The libraries are real ELF files."""

import functools
import subprocess
import tempfile
from pathlib import Path

MULTIARCH = "/usr/lib/x86_64-linux-gnu"
SONAMES = {  # by CUDA major, then by the wheel's folder
    11: {"cuda_runtime": "libcudart.so.11.0", "cublas": "libcublas.so.11",
         "cufft": "libcufft.so.10", "cusolver": "libcusolver.so.11",
         "cusparse": "libcusparse.so.11"},
    12: {"cuda_runtime": "libcudart.so.12", "cublas": "libcublas.so.12", "cufft": "libcufft.so.11",
         "cusolver": "libcusolver.so.11", "cusparse": "libcusparse.so.12",
         "nvjitlink": "libnvJitLink.so.12"}}
CUDNN_PARTS = {
    "8": ("ops_infer", "ops_train", "cnn_infer", "cnn_train", "adv_infer", "adv_train"),
    "9": ("graph", "ops", "cnn", "adv", "heuristic", "engines_precompiled",
          "engines_runtime_compiled")}
MATH_HEADER = "".join(f"extern __device_builtin__ {kind} {name}{ending}({kind} x);\n"
                      for name in ("rsqrt", "sinpi", "cospi", "rcbrt")
                      for kind, ending in (("double", ""), ("float", "f")))
TRAINED = "wslcuda:device RTX\nwslcuda:results 1\nwslcuda:stage done"


@functools.cache
def library(soname, needs=(), rpath=None, runpath=None, code=""):
    with tempfile.TemporaryDirectory() as folder:
        command = ["gcc", "-shared", "-fPIC", "-nostdlib", f"-Wl,-soname,{soname}", "-o", "made",
                   "-Wl,--no-as-needed", *needs]
        for name in needs:
            Path(folder, name).write_bytes(library(name))
        if rpath or runpath:
            tags = "disable" if rpath else "enable"
            command.append(f"-Wl,--{tags}-new-dtags,-rpath,{rpath or runpath}")
        subprocess.run([*command, "-xc", "-"], input=code.encode(), cwd=folder, check=True)
        return Path(folder, "made").read_bytes()


def place(distro, folder, soname, version, **options):
    """A library under its full version, with the two usual links."""
    stem = soname.partition(".so")[0]
    distro.write(f"{folder}/{stem}.so.{version}", library(soname, **options), 0o755)
    distro.link(f"{folder}/{soname}", f"{stem}.so.{version}")
    distro.link(f"{folder}/{stem}.so", soname)
    return [f"{folder}/{name}" for name in (f"{stem}.so.{version}", soname, f"{stem}.so")]


def defines(prefix, parts, version):
    return "".join(f"#define {prefix}_{part} {number}\n"
                   for part, number in zip(parts, version.split(".")))


def full_toolkit(distro, version, **options):
    root = distro.toolkit(version, **options)
    for soname in SONAMES[int(version[:2])].values():
        place(distro, f"{root}/lib64", soname, f"{soname.split('.')[2]}.{version[3:]}.85")
    distro.write(f"{root}/lib64/stubs/libcuda.so",
                 library("libcuda.so.1", code="int cuInit(unsigned flags) { return 34; }"))
    distro.write(f"{root}/nvvm/libdevice/libdevice.10.bc", "BC")
    return root


def glibc_headers(distro, minor):
    names = ["sqrt"] + ["cospi", "sinpi"] * (minor >= 41) + ["rsqrt"] * (minor >= 42)
    distro.write("/usr/include/features.h",
                 defines("_", ("GLIBC__", "GLIBC_MINOR__"), f"2.{minor}"))
    distro.write("/usr/include/x86_64-linux-gnu/bits/mathcalls.h",
                 "".join(f"__MATHCALL_VEC ({name},, (_Mdouble_ __x));\n" for name in names))


def cudnn_sonames(version):
    major = version[0]
    return [f"libcudnn.so.{major}"] + [f"libcudnn_{part}.so.{major}" for part in CUDNN_PARTS[major]]


def cudnn(distro, root, version, lib="lib64"):
    distro.write(f"{root}/include/cudnn_version.h",
                 defines("CUDNN", ("MAJOR", "MINOR", "PATCHLEVEL"), version))
    return [path for soname in cudnn_sonames(version)
            for path in place(distro, f"{root}/{lib}", soname, version)]


def nccl(distro, root, version):
    distro.write(f"{root}/include/nccl.h", defines("NCCL", ("MAJOR", "MINOR", "PATCH"), version))
    place(distro, f"{root}/lib64", "libnccl.so.2", version)


def package(distro, name, version, *files, state="installed"):
    status = distro.path("/var/lib/dpkg/status")
    distro.write("/var/lib/dpkg/status", (status.read_text() if status.exists() else "")
                 + f"Package: {name}\nStatus: install ok {state}\nVersion: {version}\n\n")
    distro.write(f"/var/lib/dpkg/info/{name}:amd64.list", "".join(f"{f}\n" for f in ("/.", *files)))


def linux_driver(distro):
    files = (place(distro, MULTIARCH, "libcuda.so.1", "535.183.01")
             + place(distro, MULTIARCH, "libnvidia-ml.so.1", "535.183.01"))
    package(distro, "libnvidia-compute-535", "535.183.01-0ubuntu1", *files)
    distro.write("/usr/bin/nvidia-smi", "#!/bin/sh\nexit 9\n", 0o755)
    package(distro, "nvidia-utils-535", "535.183.01-0ubuntu1", "/usr/bin/nvidia-smi")
    distro.ldconfig()


class Environment:
    """A venv, or with conda=True a conda environment. Its python is a shell script."""

    def __init__(self, distro, root="/home/me/ml", python="3.11", active=True, conda=False):
        self.distro, self.root = distro, root
        self.site = f"{root}/lib/python{python}/site-packages"
        self.python = f"{root}/bin/python3"
        distro.path(self.site).mkdir(parents=True)
        self.acts("exit 1")
        if conda:
            self.conda_record("python", f"{python}.9")
        else:
            distro.write(f"{root}/pyvenv.cfg", f"home = /usr/bin\nversion = {python}.9\n")
            distro.write(f"{root}/bin/activate", f"deactivate () {{\n    PATH=/gone\n}}\n"
                         f"VIRTUAL_ENV='{root}'\nexport VIRTUAL_ENV\n"
                         'PATH="$VIRTUAL_ENV/bin:$PATH"\n')
        if active and conda:
            distro.append("/home/me/.bashrc", f"export CONDA_PREFIX={root} PATH={root}/bin:$PATH\n")
        elif active:
            distro.append("/home/me/.bashrc", f". '{root}/bin/activate'\n")

    def acts(self, script):
        self.distro.write(self.python, f"#!/bin/sh\n{script}\n", 0o755)

    def trains(self, script="true"):
        """Its python passes verify, and runs the script for pip."""
        self.acts(f'case $1 in -m) {script};; */train.py|*/try_package.py) echo "{TRAINED}";; '
                  '*) exit 1;; esac')

    def conda_record(self, name, version):
        self.distro.write(f"{self.root}/conda-meta/{name}-{version}-h0_0.json", "{}")

    def package(self, name, version, *requires):
        self.distro.write(f"{self.site}/{name.replace('-', '_')}-{version}.dist-info/METADATA",
                          f"Name: {name}\n" + "".join(f"Requires-Dist: {r}\n" for r in requires))

    def wheels(self, cuda, cudnn_version):
        """Returns the search path by which a framework one folder below the site finds them."""
        major = int(cuda[:2])
        for folder, soname in SONAMES[major].items():
            self.package(f"nvidia-{folder}-cu{major}", f"{cuda}.85")
            options = {}
            if soname == "libcusparse.so.12":
                options = dict(needs=("libnvJitLink.so.12",), runpath="$ORIGIN/../../nvjitlink/lib")
            self.distro.write(f"{self.site}/nvidia/{folder}/lib/{soname}",
                              library(soname, **options))
        self.package(f"nvidia-cudnn-cu{major}", cudnn_version)
        for soname in cudnn_sonames(cudnn_version):
            self.distro.write(f"{self.site}/nvidia/cudnn/lib/{soname}",
                              library(soname, runpath="$ORIGIN"))
        return [f"nvidia/{folder}/lib" for folder in (*SONAMES[major], "cudnn")]

    def compiler_wheel(self):
        self.distro.write(f"{self.site}/nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc", "BC")
        self.distro.write(f"{self.site}/nvidia/cuda_nvcc/bin/ptxas", "", 0o755)

    def torch(self, version, cuda, cudnn_version="9.10.2.21"):
        version += "+cu" + cuda.replace(".", "") if cuda else "+cpu"
        self.package("torch", version)
        self.distro.write(f"{self.site}/torch/version.py",
                          f"__version__ = {version!r}\ncuda: Optional[str] = {cuda!r}\n")
        if cuda:
            folders = self.wheels(cuda, cudnn_version)
            needs = [name for name in SONAMES[int(cuda[:2])].values() if "Jit" not in name]
            self.distro.write(f"{self.site}/torch/lib/libtorch_cuda.so", library(
                "libtorch_cuda.so", (*needs, cudnn_sonames(cudnn_version)[0]),
                rpath=":".join(f"$ORIGIN/../../{folder}" for folder in folders)))

    def tensorflow(self, version, cuda, cudnn_major, *requires, folders=()):
        self.package("tensorflow", version, *requires)
        info = {"cuda_compute_capabilities": ["sm_60", "sm_70", "sm_80", "compute_90"],
                "cuda_version": cuda, "cudnn_version": cudnn_major, "is_cuda_build": True}
        self.distro.write(f"{self.site}/tensorflow/python/platform/build_info.py",
                          f"build_info = collections.OrderedDict({info!r})\n")
        self.distro.write(f"{self.site}/tensorflow/libtensorflow_framework.so.2", library(
            "libtensorflow_framework.so.2",
            runpath=":".join(["$ORIGIN", *(f"$ORIGIN/../{folder}" for folder in folders)])))

    def jax(self, version, plugin=None):
        self.package("jax", version, f"jaxlib<={version},>={version}")
        self.package("jaxlib", version)
        self.distro.write(f"{self.site}/jax/__init__.py", "")
        if plugin:
            self.package("jax-cuda12-plugin", plugin)
