"""Packages that an index has only as source, and whose build imports torch, as flash-attn's."""

import io
import zipfile
from pathlib import Path

from .index import wheel
from .real_python import PYTHON
from .workshop import copy_program

# It writes down what it was given, and hands out the wheel that lies beside it.
BACKEND = """import glob, os, shutil, torch.version
NAME, = glob.glob("*.whl")
def build_wheel(folder, config_settings=None, metadata_directory=None):
    with open("/tmp/builds", "a") as log:
        print(torch.version.__version__, *(os.environ.get(name) for name in (
            "CUDA_HOME", "TORCH_CUDA_ARCH_LIST", "FLASH_ATTN_CUDA_ARCHS")), file=log)
    shutil.copy(NAME, folder)
    return NAME
def prepare_metadata_for_build_wheel(folder, config_settings=None):
    shutil.unpack_archive(NAME, folder, "zip")
    return NAME.split("-py3")[0] + ".dist-info"
"""


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def repacked(path):
    """uv refuses the padding of Debian's wheels."""
    with zipfile.ZipFile(path) as archive:
        return zipped({name: archive.read(name) for name in archive.namelist()})


def offer_extension(index, name, version, *requires, backend=BACKEND, more=None):
    """Also the tools for its build."""
    stem = f"{name}-{version}"
    files = {"pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\n'
                               'backend-path = ["."]\n',
             "backend.py": backend,
             f"{stem}-py3-none-any.whl": wheel(name, version, "torch", *requires)} | (more or {})
    index.files[f"/simple/{name.replace('_', '-')}/{stem}.zip"] = zipped(
        {f"{stem}/{file}": content for file, content in files.items()})
    for tool in ("wheel", "packaging", "psutil", "ninja"):
        index.add("simple", tool, "1.0")
    for path in Path("/usr/share/python-wheels").glob("*.whl"):
        index.files[f"/simple/{path.name.split('-')[0]}/{path.name}"] = repacked(path)


def give_compilers(distro, *cudas):
    copy_program("env", distro.root)
    distro.gcc(11)
    for version in cudas:
        distro.toolkit(version, on_path=False)
    distro.write(f"/usr/include/{PYTHON.name}/Python.h", "")
