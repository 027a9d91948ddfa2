"""A mirror of NVIDIA's download site on loopback, with archives that the tests make."""

import hashlib
import http.server
import io
import json
import re
import tarfile
import threading
import zipfile
from pathlib import Path

from .software import cudnn_sonames, defines, library

LOGIN_PAGE = b"<!DOCTYPE html><title>Sign in</title>"


def pack(top, files, compression="xz"):
    """A value is text, bytes, or a Path for a link. A name with a leading ! is taken as it is."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name[1:] if name[0] == "!" else f"{top}/{name}")
            data = b""
            if isinstance(content, Path):
                entry.type, entry.linkname = tarfile.SYMTYPE, str(content)
            else:
                data = content.encode() if isinstance(content, str) else content
            entry.size, entry.mode = len(data), 0o755
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def pack_zip(top, files, zip64=False):
    """As pack."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name[1:] if name[0] == "!" else f"{top}/{name}")
            entry.compress_type = zipfile.ZIP_DEFLATED
            if isinstance(content, Path):
                entry.external_attr, content = 0o120777 << 16, str(content)
            with archive.open(entry, "w", force_zip64=zip64) as file:
                file.write(content.encode() if isinstance(content, str) else content)
    return packed.getvalue()


def windows_toolkit_parts(version):
    major, minor = map(int, version.split(".")[:2])
    dlls = "bin/x64" if major >= 13 else "bin"
    return {
        "cuda_nvcc": {"bin/": "", "bin/nvcc.exe": "MZ", "LICENSE": "nvcc"},
        "cuda_cudart": {"include/cuda.h": f"#define CUDA_VERSION {major * 1000 + minor * 10}\n",
                        f"{dlls}/cudart64_{major}.dll": "MZ", "lib/x64/cudart.lib": "!<arch>"},
        "libcublas": {f"{dlls}/cublas64_{major}.dll":
                      toolkit_parts(version)["libcublas"]["include/cublas.h"]}}


def windows_cudnn_files(version, dll="MZ"):
    return {"include/cudnn.h": "",
            "include/cudnn_version.h": cudnn_files(version)["include/cudnn_version.h"],
            f"bin/cudnn64_{version.split('.')[0]}.dll": dll, "lib/cudnn.lib": "!<arch>"}


def toolkit_parts(version):
    major, minor = map(int, version.split(".")[:2])
    return {
        "cuda_nvcc": {"bin/nvcc": f"#!/bin/sh\necho release {version}\n", "bin/nvcc.profile": "",
                      "nvvm/libdevice/libdevice.10.bc": "BC", "LICENSE": "nvcc"},
        "cuda_cudart": {"include/cuda.h": f"#define CUDA_VERSION {major * 1000 + minor * 10}\n",
                        f"lib/libcudart.so.{major}": library(f"libcudart.so.{major}"),
                        "lib/libcudart.so": Path(f"libcudart.so.{major}"), "LICENSE": "cudart"},
        "libcublas": {f"lib/libcublas.so.{major}": library(f"libcublas.so.{major}"),
                      "include/cublas.h": b"".join(hashlib.sha256(b"%d" % n).digest()
                                                   for n in range(4000))},
        "nvidia_driver": {"lib/libcuda.so.1": library("libcuda.so.1")}}


def cudnn_files(version, lib="lib"):
    return {"include/cudnn.h": "",
            "include/cudnn_version.h": defines("CUDNN", ("MAJOR", "MINOR", "PATCHLEVEL"), version),
            **{f"{lib}/{name}": library(name) for name in cudnn_sonames(version)}}


def nccl_files(version):
    return {"include/nccl.h": defines("NCCL", ("MAJOR", "MINOR", "PATCH"), version),
            "lib/libnccl.so.2": library("libnccl.so.2")}


class Handler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, code, length):
        self.send_response(code)
        self.send_header("Content-Length", str(length))
        self.end_headers()

    def do_GET(self):
        mirror, path = self.server, re.sub(r"^http://[^/]+", "", self.path)  # also as a proxy
        start = int(re.sub(r"\D", "", self.headers.get("Range", "0")))
        mirror.requests.append((self.path, start))
        faults = next((each for word, each in mirror.faults.items() if word in path), [])
        fault = faults.pop(0) if faults else None
        body = LOGIN_PAGE if fault == "page" else mirror.files.get(path)
        if body is None or fault == "busy":
            return self.answer(503 if fault else 404, 0)
        if fault in ("whole", "page"):
            start = 0
        body = body[start:]
        self.answer(206 if start else 200, len(body))
        if fault == "flipped":
            body = body[:-1] + bytes([body[-1] ^ 1])
        self.send_body(body[:len(body) // 2] if fault in ("cut", "stall") else body)
        if fault == "stall":
            mirror.has_stalled.set()
            mirror.is_closed.wait()

    def send_body(self, body):
        self.wfile.write(body)
        self.wfile.flush()


class Mirror(http.server.ThreadingHTTPServer):
    """faults maps a word of the path to what goes wrong with its next requests, in order."""

    def __init__(self, handler=Handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.files, self.faults, self.requests = {}, {}, []
        self.has_stalled, self.is_closed = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, *_):
        """A client that hangs up is part of the tests."""

    def publish(self, product, label, parts, variant=None, system="linux"):
        """Each part is a dictionary of files, or a finished archive. Returns the manifest."""
        manifest = {"release_date": "2025-01-01"}
        platform = f"{system}-x86_64"
        packer, ending = (pack, "tar.xz") if system == "linux" else (pack_zip, "zip")
        for name, files in parts.items():
            top = f"{name}-{platform}-{label}{f'_{variant}' if variant else ''}-archive"
            data = files if isinstance(files, bytes) else packer(top, files)
            entry = {"relative_path": f"{name}/{platform}/{top}.{ending}", "size": str(len(data)),
                     "sha256": hashlib.sha256(data).hexdigest()}
            self.files[f"/{product}/redist/{entry['relative_path']}"] = data
            manifest[name] = {"version": label, platform: {variant: entry} if variant else entry}
        self.put_manifest(product, label, manifest)
        return manifest

    def put_manifest(self, product, label, manifest):
        self.files[f"/{product}/redist/redistrib_{label}.json"] = json.dumps(manifest).encode()

    def starts_of(self, word):
        return [start for path, start in self.requests if word in path]

    def close(self):
        self.is_closed.set()
        self.shutdown()
        self.server_close()
