"""A package index on loopback for real pip and uv: PyPI under /simple, PyTorch's under /whl."""

import http.server
import io
import zipfile

from .mirror import Mirror
from .software import TRAINED

# A tiny wheel cannot train, so it gives verify's answer as soon as it is imported.
TRAINS = f"""import os, sys
if sys.argv[0].endswith(("train.py", "try_package.py")):
    print({TRAINED!r}, flush=True)
    os._exit(0)
"""


def wheel(name, version, *requires, files=None):
    info = f"{name}-{version}.dist-info"
    files = (files or {f"{name}/__init__.py": f"VERSION = {version!r}\n{TRAINS}"}) | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
                            + "".join(f"Requires-Dist: {each}\n" for each in requires),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"}
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return packed.getvalue()


def torch_files(version, cuda):
    return {"torch/__init__.py": TRAINS if cuda else "",
            f"torch/only_in_{version.replace('+', '_').replace('.', '_')}.py": "",
            "torch/version.py": f"__version__ = {version!r}\ncuda = {cuda!r}\n"}


class IndexHandler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        index, path = self.server, self.path.replace("%2B", "+")
        index.requests.append(path)
        if len(index.requests) > index.cut_at:
            return
        names = [name.removeprefix(path) for name in index.files if name.startswith(path)]
        body = index.files.get(path) or "".join(
            f'<a href="{name.replace("+", "%2B")}">{name}</a>\n' for name in names).encode()
        self.send_response(200 if body else 404)
        self.send_header("Content-Type", "text/html" if path[-1] == "/" else "application/zip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:len(body) // 2] if len(index.requests) == index.cut_at else body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


class Index(Mirror):
    """The connection breaks in the answer to request number cut_at, and stays down."""

    def __init__(self):
        super().__init__(IndexHandler)
        self.cut_at = float("inf")

    def add(self, folder, name, version, *requires, files=None):
        path = f"/{folder}/{name.replace('_', '-')}/{name}-{version}-py3-none-any.whl"
        self.files[path] = wheel(name, version, *requires, files=files)

    def add_torch(self, version, vision, cuda, *requires):
        build = "cu" + cuda.replace(".", "") if cuda else "cpu"
        self.add(f"whl/{build}", "torch", f"{version}+{build}", *requires,
                 files=torch_files(f"{version}+{build}", cuda))
        self.add(f"whl/{build}", "torchvision", f"{vision}+{build}", f"torch=={version}")
        self.add(f"whl/{build}", "numpy", "2.1.2")
