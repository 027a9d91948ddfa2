"""Real ELF files with symbols, versions and GPU code, and wheels that hold them."""

import functools
import re
import struct
import subprocess
import tempfile
from pathlib import Path

from .software import library

TORCH = ("libtorch_cuda.so", "libcudart.so.12")


def container(targets, ptx=(8, 0)):
    """What nvcc makes of one source file, for targets such as "sm_86 compute_86"."""
    entries = b""
    for kind, sm, suffix in re.findall(r"(sm|compute)_(\d+)(a?)", targets):
        code, version = (2, (1, 7)) if kind == "sm" else (1, ptx)
        entries += struct.pack("<HHIQ8xHHI8xQ16x", code, 0x101, 64, 0, version[1], version[0],
                               int(sm), 0x100011 if suffix else 0x11)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries


@functools.cache
def binary(soname, needs=(), defines=(), calls=(), kernels="", version=None, linked_with=(),
           flags=()):
    """`version` is that of all its symbols. `linked_with` has (soname, content) pairs."""
    code = "".join(f"void {name}(void) {{}}" for name in defines)
    code += "".join(f"void {name}(void); void use_{name}(void) {{ {name}(); }}" for name in calls)
    if kernels:
        code += ('__attribute__((section(".nv_fatbin"), aligned(8))) const char kernels[] = {%s};'
                 % ",".join(map(str, container(kernels))))
    with tempfile.TemporaryDirectory() as folder:
        others = {name: library(name) for name in needs} | dict(linked_with)
        for name, content in others.items():
            Path(folder, name).write_bytes(content)
        if version:
            Path(folder, "versions").write_text(f"{version} {{ *; }};")
            flags += ("-Wl,--version-script=versions",)
        subprocess.run(["gcc", "-w", "-shared", "-fPIC", "-nostdlib", f"-Wl,-soname,{soname}",
                        "-Wl,--no-as-needed", *flags, *others, "-o", "made", "-xc", "-"],
                       input=code.encode(), cwd=folder, check=True)
        return Path(folder, "made").read_bytes()


def wheel(environment, name, version, files, *requires):
    """`files` gives each path's content, or the arguments of `binary` as a dict."""
    environment.package(name, version, *requires)
    for path, content in files.items():
        made = binary(Path(path).name, **content) if isinstance(content, dict) else content
        environment.distro.write(f"{environment.site}/{path}", made, 0o755)
    environment.distro.write(
        f"{environment.site}/{name.replace('-', '_')}-{version}.dist-info/RECORD",
        "".join(f"{path},,\n" for path in files))
