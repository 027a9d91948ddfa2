"""What the tests of `install -r` share: an index like PyPI and PyTorch's, and a project."""

import re

from sim.index import Index, torch_files

from .changes import ChangeTest

APP = "/home/me/app"
SHOW = "python -c 'import torch.version as v; print(v.__version__)'"
GTX_1070, RTX_5070 = ("6.1", 0, "GTX 1070"), ("12.0", 0, "RTX 5070")
# Each has torchvision's release, and the CUDAs of its builds. The last is also PyPI's.
RELEASES = {"2.5.1": ("0.20.1", "11.8", "12.4"), "2.8.0": ("0.23.0", "12.6", "12.8"),
            "2.15.0": ("0.30.0", "13.2")}


def runtime_of(cuda):
    return f"nvidia_cuda_runtime_cu{cuda[:2]}"


class ProjectTest(ChangeTest):
    """The GPU is one that PyPI's builds of PyTorch 2.8 and later have no code for."""

    def setUp(self):
        super().setUp()
        self.pc.gpu(cards=[GTX_1070])
        self.index = Index()
        self.addCleanup(self.index.close)
        for name, version in [("einops", "0.8.1"), ("requests", "2.32.5"), ("numpy", "2.2.6")]:
            self.index.add("simple", name, version)
        for version, (vision, *cudas) in RELEASES.items():
            for cuda in cudas:
                runtime, folder = f"{runtime_of(cuda)}=={cuda}.1", f"whl/cu{cuda.replace('.', '')}"
                self.index.add_torch(version, vision, cuda, runtime)
                self.index.add(folder, "requests", "2.28.1")
                for place in ("simple", folder):
                    self.index.add(place, runtime_of(cuda), f"{cuda}.1")
            self.index.add("simple", "torch", version, runtime,
                           files=torch_files(f"{version}+{folder[4:]}", cuda))
            self.index.add("simple", "torchvision", vision, f"torch=={version}")
        simple = f"{self.index.url}/simple"
        self.distro.env |= {
            "PIP_INDEX_URL": simple, "UV_DEFAULT_INDEX": simple, "PIP_RETRIES": "0",
            "UV_HTTP_RETRIES": "0", "PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_NO_CACHE_DIR": "1",
            "UV_CACHE_DIR": "/tmp/uv", "UV_PYTHON_DOWNLOADS": "never",
            "https_proxy": "http://127.0.0.1:9"}
        self.configure(f"torchIndex={self.index.url}/whl", f"condaChannel={self.index.url}/none")

    def configure(self, *settings):
        self.exits(self.pc.on_windows("config", "set", *(f"wslcuda.{s}" for s in settings)), 0)

    def install(self, content, *words, name="requirements.txt"):
        if content is not None:
            self.distro.write(f"{APP}/{name}", content)
        return self.pc.in_distro("install", "-r", f"app/{name}", "--yes", *words)

    def installed(self, root=f"{APP}/.venv"):
        found = self.distro.path(root).glob("lib/*/site-packages/*.dist-info")
        return {name: version for name, version in (path.stem.split("-") for path in found)
                if not name.startswith(("pip", "setuptools", "nvidia"))}

    def snapshot(self):
        """Without what uv, Python and the status keep for themselves, and compiled wheels."""
        kept = re.compile(r"^/home/me/\.(cache|local/share($|/uv|/wslcuda($|/wheels)))|__pycache__")
        return {name: value for name, value in super().snapshot().items() if not kept.search(name)}

    def is_refused(self, content, code, *parts, **options):
        self.distro.write(f"{APP}/{options.get('name', 'requirements.txt')}", content)
        before = self.snapshot()
        self.exits(self.install(None, **options), code, *parts)
        self.assertEqual(self.snapshot(), before)
