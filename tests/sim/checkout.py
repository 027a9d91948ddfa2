"""A stand-in for a checkout of TensorFlow and for Bazel, and a toolkit with all that it needs."""

import io
import zipfile

from .software import cudnn, full_toolkit, place

# As the real one, it reads an answer for each question, and writes what it was given.
CONFIGURE = r"""#!/bin/bash
read -r answer || exit 1
bazel --version > /dev/null || exit 1
echo run >> /tmp/configure.log
: "${CUDA_TOOLKIT_PATH:=${TF_CUDA_PATHS%%,*}}"
for name in PYTHON_BIN_PATH CUDA_TOOLKIT_PATH ${!TF_CUD*} ${!HERMETIC*} ${!GCC_*} ${!CLANG_*}; do
    [ -z "${!name}" ] || echo "build --action_env $name=\"${!name}\""
done > .tf_configure.bazelrc
"""
BAZEL = r"""#!/bin/bash
[ "$1" != --version ] || { echo "bazel VERSION"; exit; }
echo "$*" >> /tmp/bazel.log
echo "[1,200 / 24,000] Compiling a.cc"
[ ! -e /tmp/bazel.sh ] || . /tmp/bazel.sh
out=bazel-bin/tensorflow/tools/pip_package
mkdir -p $out/wheel_house
case $* in
*:wheel*) cp /wheels/* $out/wheel_house;;
*) echo 'mkdir -p "$1"; cp /wheels/* "$1"' > $out/build_pip_package; chmod +x $out/build_*;;
esac
"""
PARTS = {"cuda.h": "cudart", "cupti.h": "cupti", "cublas_api.h": "cublas", "curand.h": "curand",
         "cusolver_common.h": "cusolver", "cufft.h": "cufft", "cusparse.h": "cusparse"}


def checkout(distro, version, bazel=None, folder="/home/me/tf"):
    numbers = zip(("MAJOR", "MINOR", "PATCH"), version.split("."))
    distro.write(f"{folder}/tensorflow/core/public/version.h",
                 "".join(f"#define TF_{part}_VERSION {number}\n" for part, number in numbers))
    distro.write(f"{folder}/configure", CONFIGURE, 0o755)
    if bazel:
        distro.write(f"{folder}/.bazelversion", f"{bazel}\n# a remark\n")
    return folder


def bazel(distro, version, path="/usr/local/bin/bazel"):
    distro.write(path, BAZEL.replace("VERSION", version), 0o755)


def build_toolkit(distro, version, cudnn_version=None, **options):
    root = (full_toolkit if version >= "11" else type(distro).toolkit)(distro, version, **options)
    distro.write(f"{root}/nvvm/libdevice/libdevice.10.bc", "BC")
    for header, stem in PARTS.items():
        distro.write(f"{root}/include/{header}", "")
        if not distro.path(f"{root}/lib64/lib{stem}.so").exists():
            place(distro, f"{root}/lib64", f"lib{stem}.so.{version[:2]}", f"{version}.85")
    if cudnn_version:
        cudnn(distro, root, cudnn_version)
    return root


def wheel(name, version, files=()):
    info = f"{name}-{version}.dist-info"
    files = dict(files) | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
        archive.writestr(f"{info}/RECORD", "".join(f"{path},,\n" for path in files))
    return data.getvalue()
