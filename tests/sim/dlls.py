"""Real DLLs with imports, exports and GPU code, and Python environments of Windows with them."""

import functools
import json
import re
import subprocess
import tempfile
from pathlib import Path

from .binaries import container


def function_of(name):
    """The one that a DLL has, and that others need of it, unless they are told otherwise."""
    return "of_" + re.sub(r"\W", "_", name.lower())


@functools.cache
def dll(name, imports=(), exports=(), kernels=""):
    """Each of `imports` is a DLL's name, or that with "!" and the function that is needed of it."""
    needs = [(*item.split("!"), function_of(item))[:2] for item in imports]
    code = "".join(f"void {function}(void) {{}}" for function in exports or [function_of(name)])
    code += "".join(f"void {function}(void); void use_{function}(void) {{ {function}(); }}"
                    for _, function in needs)
    if kernels:
        code += ('__attribute__((section(".nv_fatb"), aligned(8))) const char kernels[] = {%s};'
                 % ",".join(map(str, container(kernels))))
    with tempfile.TemporaryDirectory() as folder:
        for library, function in needs:
            Path(folder, library).write_bytes(dll(library, exports=(function,)))
        subprocess.run(["x86_64-w64-mingw32-gcc", "-w", "-s", "-shared", "-nostdlib", "-Wl,-e0",
                        "-o", name, "-xc", "-", "-xnone", *(library for library, _ in needs)],
                       input=code.encode(), cwd=folder, check=True)
        return Path(folder, name).read_bytes()


def place(folder, files):
    """`files` gives each path's content, or the arguments of `dll` as a dict."""
    for path, content in files.items():
        made = dll(Path(path).name, **content) if isinstance(content, dict) else content
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(made.encode() if isinstance(made, str) else made)


def place_wheel(site, name, version, files, *requires):
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    place(site, files | {
        f"{info}/RECORD": "".join(f"{path},,\r\n" for path in files),
        f"{info}/METADATA": "".join(f"Requires-Dist: {line}\r\n" for line in requires)})


def windows_path(windows, path):
    return "C:\\" + str(path.relative_to(windows.c)).replace("/", "\\")


class WindowsEnvironment:
    """A venv, or with conda=True a conda environment. Its python.exe does not run."""

    def __init__(self, windows, name="my env", python="3.10", conda=False):
        self.folder = windows.profile / name
        self.root = windows_path(windows, self.folder)
        self.site = self.folder / "Lib/site-packages"
        self.site.mkdir(parents=True)
        base = self.folder if conda else windows.c / f"pc/Python{python}"
        place(base, {"python.exe": dll("python.dll"), f"python{python.replace('.', '')}.dll": {}})
        if conda:
            self.conda_package("python", f"{python}.9", {})
        else:
            settings = f"home = {windows_path(windows, base)}\r\nversion = {python}.9\r\n"
            place(self.folder, {"Scripts/python.exe": "", "pyvenv.cfg": settings})

    def wheel(self, name, version, files, *requires):
        place_wheel(self.site, name, version, files, *requires)

    def conda_package(self, name, version, files):
        record = json.dumps({"files": [path.replace("/", "\\") for path in files]})
        place(self.folder, files | {f"conda-meta/{name}-{version}-0.json": record})
